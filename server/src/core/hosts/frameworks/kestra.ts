// Kestra's Skill tool. It reads no SKILL.md, so a skill's folder is read as it would be exported to a flow.
import { parseHeader } from '../../documents/header.js';
import { scalarAt } from '../../documents/yaml-tree.js';
import type { Files } from '../../files.js';
import { child } from '../../paths.js';
import { joinWords, quote } from '../../wording.js';
import type { CatalogEntry, Host, LoadedSkill, ToolCall, ToolOutcome } from '../host.js';
import { toolOfStrings } from '../parts/catalog.js';
import { allOf, EMPTY_BODY, NOT_UTF8, whyNotNamed } from '../parts/fields.js';
import { whyNoHeader } from '../parts/header-block.js';
import { listFiles, readText } from '../parts/resources.js';
import { NAMED_FOLDER } from './discovery.js';

const PROSE = {
  activate: "Gives you a skill's complete instructions. Call it before you take any of the steps of that skill.",
  skillToActivate: 'Which skill to activate, by name',
  read: 'Gives you the text of a resource that the skill mentions',
  skillToRead: 'Which skill the resource that you want belongs to, by name',
  path: 'The relative path of the resource, such as',
  noSkill: 'No skill goes by the name',
  skills: 'The skills are:',
  noResource: 'No resource of the skill',
  atPath: 'has the path',
  resources: 'The resources are:',
};

export const kestra: Host = {
  id: 'kestra',
  title: 'Kestra',
  version: 'plugin-ai 1.16.0, langchain4j-skills 1.13.0-beta23',
  unproven: 'Kestra itself was not run, only the library that supplies its tools.',
  options: {
    systemMessage: {
      type: 'string',
      default: '',
      description: "The task's system message: the only place where a model can learn of the skills.",
    },
  },
  keys: ['name', 'description'],
  discovery: NAMED_FOLDER,
  // Two skills with one name fail the task, which `present` reports.
  collision: 'both',
  installsAlone: true,

  read(file) {
    if (file.problem) return { outcome: 'fatal', file, reasons: [NOT_UTF8] };
    const header = parseHeader(file.text);
    if (!header?.closer) return { outcome: 'fatal', file, reasons: [whyNoHeader(file.text)] };
    const [name, description] = ['name', 'description'].map((key) => scalarAt(header.root, key)?.text.trim());
    const body = file.text.slice(header.bodyStart);
    const fields = { name, description };
    const reasons = allOf(...whyNotNamed(fields), !/\S/.test(body) && EMPTY_BODY);
    if (!name || !description || reasons.length > 0) return { outcome: 'fatal', file, reasons };
    return { outcome: 'loaded', file, name, description, body, fields, reasons };
  },

  present(skills, { files, options }) {
    const catalog = options.systemMessage as string;
    const squash = (text: string) => text.replace(/\s+/g, ' ');
    const message = squash(catalog);
    const entries = skills.map((skill): CatalogEntry => {
      const isShown = message.includes(squash(skill.description));
      return {
        skill,
        text: '',
        description: isShown ? 'whole' : 'never',
        shownDescription: isShown ? skill.description : '',
      };
    });
    const example = firstResource(skills, files);
    const activate = toolOfStrings('activate_skill', PROSE.activate, { skill_name: PROSE.skillToActivate });
    const parameters = { skill_name: PROSE.skillToRead, relative_path: `${PROSE.path} ${example}` };
    const names = new Set<string>();
    const twin = skills.find(({ name }) => names.size === names.add(name).size);
    return {
      catalog,
      catalogRole: 'system',
      restated: Object.values(PROSE),
      entries,
      tools:
        example === undefined ? [activate] : [activate, toolOfStrings('read_skill_resource', PROSE.read, parameters)],
      notes: unnamedNotes(skills.filter(({ name }) => !catalog.includes(name))),
      failure: twin && `The task fails, because two of its skills are named ${quote(twin.name)}.`,
      activationCall: ({ name }) => ({ name: activate.name, input: { skill_name: name } }),
      call: (call) => answer(call, skills, files),
    };
  },
};

function unnamedNotes(unnamed: readonly LoadedSkill[]): string[] {
  if (unnamed.length === 0) return [];
  const which =
    unnamed.length > 5 ? `${unnamed.length} of these skills` : joinWords(unnamed.map(({ name }) => quote(name)));
  return [
    `Kestra shows no catalog, and the system message does not name ${which}. The model has to guess, and a wrong guess fails the task.`,
  ];
}

function candidatePaths({ file }: LoadedSkill, files: Files): string[] {
  return listFiles(files, file.folder, { hasDotFiles: false }).filter(
    (path) => child(file.folder, path) !== file.path && !path.startsWith('evals/'),
  );
}

/** A flow has no place for a binary or blank file. */
function resourceText({ file }: LoadedSkill, path: string, files: Files): string | undefined {
  const text = readText(files, child(file.folder, path));
  return text !== undefined && /\S/.test(text) ? text : undefined;
}

function firstResource(skills: readonly LoadedSkill[], files: Files): string | undefined {
  for (const skill of skills) {
    const path = candidatePaths(skill, files).find((candidate) => resourceText(skill, candidate, files));
    if (path !== undefined) return path;
  }
  return undefined;
}

/** Kestra rethrows a tool's error, so the model never sees the text of one. */
function answer({ name: tool, input }: ToolCall, skills: readonly LoadedSkill[], files: Files): ToolOutcome {
  const fail = (text: string) => ({ text, isError: true, endsRun: true });
  const listed = (items: string[]) => `[${items.map((item) => `'${item}'`).join(', ')}]`;
  const [name, path] = [input.skill_name, input.relative_path].map((value) => (typeof value === 'string' ? value : ''));
  const skill = skills.find((candidate) => candidate.name === name);
  if (tool === 'activate_skill') {
    if (skill) return { text: skill.body, effect: { kind: 'activate', skill } };
    return fail(`${PROSE.noSkill} '${name}'. ${PROSE.skills} ${listed(skills.map((known) => known.name))}`);
  }
  if (!skill) return fail(`${PROSE.noSkill} '${name}'`);
  const paths = candidatePaths(skill, files);
  const text = path && paths.includes(path) ? resourceText(skill, path, files) : undefined;
  if (path && text) return { text, effect: { kind: 'read', skill, path } };
  const carried = paths.filter((candidate) => resourceText(skill, candidate, files));
  return fail(`${PROSE.noResource} '${name}' ${PROSE.atPath} '${path}'. ${PROSE.resources} ${listed(carried)}`);
}
