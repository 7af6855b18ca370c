// The commands that Claude Code runs while it loads a skill, and that keep it from loading.
import { isFile } from '../base/files.js';
import { child, dirname } from '../base/paths.js';
import { quote } from '../base/wording.js';
import { parseJson } from '../documents/json.js';
import { type Permission, permissionsIn } from '../documents/permissions.js';
import { LEADING_VARIABLE } from '../documents/written-paths.js';
import { nodeAt, scalarAt, toValue } from '../documents/yaml-tree.js';
import { type Refusal, refusalOf } from '../hosts/assistants/claude-code/approval.js';
import { argumentNamesIn, type BodyCommand, commandsIn } from '../hosts/assistants/claude-code/body.js';
import { claudeCode } from '../hosts/assistants/claude-code/index.js';
import { textsAt } from '../hosts/plugins/reading.js';
import type { Library } from '../project/library.js';
import { placeOf } from '../project/places.js';
import { skillAt } from './skills.js';
import { arrivalOf, skillContext } from './targets.js';

export type FailingCommand = BodyCommand & Refusal;

/** For a user who has allowed nothing themselves. */
export function failingCommandsIn(library: Library, path: string): FailingCommand[] {
  const { text } = library.files.read(path);
  if (!text.includes('!`') && !text.includes('```!')) return [];
  const { header, folder } = skillAt(library, path);
  const isRun =
    !skillContext(library, claudeCode, path).options.disable_shell_execution &&
    scalarAt(header?.root, 'shell')?.text !== 'powershell';
  if (!isRun) return [];
  const setting = {
    permissions: [
      ...permissionsIn(text, nodeAt(header?.root, 'allowed-tools')),
      ...projectPermissions(library, folder),
    ],
    isInPlugin: arrivalOf(library, claudeCode, path).plugin !== undefined,
    argumentNames: argumentNamesIn(toValue(nodeAt(header?.root, 'arguments'))),
  };
  return commandsIn(text, header?.bodyStart).flatMap((found) => {
    const why = whyPathFails(library, path, found.command);
    const refusal = why ? { why, wanted: [] } : refusalOf(found.command, setting);
    return refusal ? { ...found, ...refusal } : [];
  });
}

const RELATIVE_SCRIPT = /^(?:(?:ba|z)?sh |python3? |node )?"?(?:\.\/)?([\w-]+(?:\/[\w.-]+)*\.\w+)"?(?: [^|;]*)?$/;

function whyPathFails({ files }: Library, path: string, command: string): string | undefined {
  const advice = "the skill's folder is ${CLAUDE_SKILL_DIR}";
  const placeholder = command.match(/(?<![$\w])(\{[\w-]+\}|<[\w-]+>)\//g)?.find((one) => LEADING_VARIABLE.test(one));
  if (placeholder) return `nothing replaces ${placeholder.slice(0, -1)} in its command; ${advice}`;
  const script = RELATIVE_SCRIPT.exec(command)?.[1];
  const project = placeOf(dirname(path))?.base;
  if (!script || !isFile(files, child(dirname(path), script))) return undefined;
  if (project && isFile(files, child(project, script))) return undefined;
  return `its command looks for ${quote(script, 80)} in the user's project; ${advice}`;
}

function projectPermissions(library: Library, folder: string): Permission[] {
  const place = placeOf(folder);
  return (place ? ['settings.json', 'settings.local.json'] : []).flatMap((name) => {
    const { text } = library.files.read(child(place?.base ?? '', `.claude/${name}`));
    const settings = nodeAt(parseJson(text).root, 'permissions');
    const mode = scalarAt(settings, 'defaultMode');
    const asksNothing = mode && /^(auto|bypassPermissions)$/.test(mode.text);
    const folders = textsAt(settings, 'additionalDirectories').flatMap((one) =>
      permissionsIn(text, { ...one, text: `Read(${one.text.replace(/^\//, '//').replace(/\/$/, '')}/**)` }),
    );
    return [...folders, ...permissionsIn(text, asksNothing ? { ...mode, text: 'Bash' } : nodeAt(settings, 'allow'))];
  });
}
