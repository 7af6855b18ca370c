// Codex has no tool for local skills: the model reads SKILL.md with a shell command.
import type { Host } from '../../host.js';
import { noteOn, noteOnStillOffered } from '../../parts/notes.js';
import { answerShell } from '../../parts/shell.js';
import { failure, generalTool, SkillFiles } from '../../parts/skill-files.js';
import { codexPlugins } from '../../plugins/codex.js';
import { bytesIn, tokensFor } from './budget.js';
import { catalogOf } from './catalog.js';
import { GUIDANCE, INTRODUCTION } from './prose.js';
import { invokedTextOf, read, settingsOf } from './read.js';

const MOST_OUTPUT_TOKENS = 10_000;

const shellTool = generalTool('exec_command', 'Runs a shell command in a terminal and returns what it prints.', [
  ['cmd', 'string', 'The command.'],
  ['workdir?', 'string', 'The folder to run it in.'],
]);

export const codex: Host = {
  id: 'codex',
  title: 'Codex',
  version: '@openai/codex 0.177.4',
  options: {
    omit_skill_descriptions: {
      type: 'boolean',
      default: true,
      description: 'The feature of this name, which is on by default: the model chooses by name and path alone.',
    },
    context_window: {
      type: 'integer',
      minimum: 1,
      default: 272_000,
      description: "The model's context size in tokens. The catalog gets 2% of it.",
    },
    bundled_skills: {
      type: 'boolean',
      default: true,
      description: "The setting skills.bundled.enabled: Codex's own four skills share the catalog's budget.",
    },
  },
  keys: ['name', 'description', 'metadata'],
  discovery: {
    folders: ['.codex/skills', '.agents/skills'],
    userFolders: ['.codex/skills', '.agents/skills'],
    impliedBy: ['.agents/skills', '.codex/skills'],
    fileNames: ['SKILL.md'],
    depth: 6,
    findsRootSkill: true,
    findsNestedSkills: true,
    findsDotFolders: false,
    followsLinkedFile: false,
  },
  plugins: codexPlugins,
  collision: 'both',
  read,

  present(skills, context) {
    const files = new SkillFiles(skills, context);
    const { omit_skill_descriptions: omitsDescriptions, bundled_skills: hasBundled } = context.options;
    return {
      ...catalogOf(skills, context),
      catalogRole: 'system',
      restated: [INTRODUCTION, GUIDANCE, shellTool.description],
      tools: [shellTool],
      notes: [
        ...(omitsDescriptions
          ? ['Codex shows no descriptions unless its feature omit_skill_descriptions is turned off.']
          : []),
        ...(hasBundled
          ? ["Codex's own four skills come before these, under an alias of their own, and share the budget."]
          : []),
        ...noteOnStillOffered(skills),
        ...noteOn(
          skills.filter(({ file }) => tokensFor(bytesIn(file.text)) > MOST_OUTPUT_TOKENS),
          (names) =>
            `A shell command shows at most 40,000 bytes, so one read of ${names} loses the middle of the file.`,
        ),
        ...noteOn(
          skills.filter(({ file }) => settingsOf(file, context).reason),
          (names) => `A fault in agents/openai.yaml of ${names} makes Codex ignore that whole file, with its policy.`,
        ),
      ],
      activationCall: ({ file }) => ({
        name: shellTool.name,
        input: { cmd: `cat '${file.path.replaceAll("'", `'\\''`)}'` },
      }),
      call: ({ name, input }) =>
        name === shellTool.name
          ? answerShell(files, input.cmd, report, input.workdir)
          : failure(`unsupported call: ${name}`),
      invoke: ({ name, file }) =>
        `<skill>\n<name>${name}</name>\n<path>${file.path}</path>\n${invokedTextOf(file)}\n</skill>`,
    };
  },
};

/** The real report starts with two more lines, a random id and the time taken. */
function report(output: string, exitCode: number): string {
  const tokens = tokensFor(bytesIn(output));
  const shown = tokens > MOST_OUTPUT_TOKENS ? withoutMiddle(output, tokens) : output;
  return `Process exited with code ${exitCode}\nOriginal token count: ${tokens}\nOutput:\n${shown}`;
}

function withoutMiddle(output: string, tokens: number): string {
  const bytes = Buffer.from(output);
  const half = (MOST_OUTPUT_TOKENS * 4) / 2;
  // A character that the cut would split is left out.
  const [start, end] = [bytes.subarray(0, half), bytes.subarray(-half)].map((part) =>
    part.toString().replace(/^\ufffd+|\ufffd$/g, ''),
  );
  const warning = `Warning: truncated output (original token count: ${tokens})\nTotal output lines: ${output.split(/(?<=\n)/).length}`;
  return `${warning}\n\n${start}…${tokens - MOST_OUTPUT_TOKENS} tokens truncated…${end}`;
}
