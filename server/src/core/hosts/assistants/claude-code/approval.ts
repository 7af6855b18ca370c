// Which load-time commands Claude Code refuses. Nobody is asked about one, so a refusal stops the skill.
import { quote } from '../../../base/wording.js';
import { allowsAnyCommand, allowsCommand, mayAllowReading, type Permission } from '../../../documents/permissions.js';

export interface Refusal {
  /** A clause that names no host. */
  readonly why: string;
  /** The permissions that would let it through. */
  readonly wanted: readonly string[];
}

export interface CommandSetting {
  readonly permissions: readonly Permission[];
  /** The skill's own files then lie outside the user's project. */
  readonly isInPlugin: boolean;
  /** The names that are replaced before the shell sees them. */
  readonly argumentNames: readonly string[];
}

const QUOTED = /'[^']*'|"(?:[^"\\]|\\.)*"/g;
const SIMPLE_COMMAND = /(?:'[^']*'|"(?:[^"\\]|\\[\s\S])*"|\\[\s\S]|[<>]&|&>|[^;&|\n])+/g;
/** It lets many commands through that only read. These are some that it surely does not. */
const NEEDS_LEAVE =
  /^(?!(node|python3?) (--version|-v|-V)$)((ba|z)?sh|python3?|node|deno|bunx?|ruby|perl|np[mx]|pnpm|yarn|uvx?|pip3?|make|curl|wget|gh|command -v|git (fetch|pull|push|add|commit|checkout)|"?(\.{0,2}\/|\$\{CLAUDE_\w+\}"?\/|\.?[\w-]+\/)(?!(usr\/)?bin\/)\S+)(\s|$)/;

/** A longer one is a program, on which the patterns here would be slow. */
const LONGEST_COMMAND = 4000;

export function refusalOf(command: string, setting: CommandSetting): Refusal | undefined {
  const { permissions } = setting;
  if (command.length > LONGEST_COMMAND || permissions.some(allowsAnyCommand)) return undefined;
  const unchecked = uncheckablePartOf(command, setting);
  if (unchecked)
    return { why: `its command holds ${unchecked}, which no permission short of all of Bash covers`, wanted: [] };
  const simples = (command.match(SIMPLE_COMMAND) ?? []).map((one) => one.replace(/ [\d&]?>>?&? ?[\w/]+/g, '').trim());
  const refused = simples.filter((simple) => NEEDS_LEAVE.test(simple) && !isAllowed(simple, permissions));
  const outside = simples.flatMap((simple) => outsidePathsIn(simple, setting));
  const rules = [...refused.map(permissionFor), ...outside.map(({ rule }) => rule)];
  // It refuses a command that sets a variable and runs it, even when the permission is spelled alike.
  const setsVariable = /(^|[\s;])(\w+)=[\s\S]*\$\{?\2\b/.test(command);
  const wanted = !setsVariable && rules.every((rule) => rule !== undefined) ? rules : [];
  if (refused[0]) return { why: `"allowed-tools" does not allow its command ${quote(refused[0], 60)}`, wanted };
  const path = outside[0]?.path;
  return path ? { why: `its command may not read ${quote(path, 80)}, outside the user's project`, wanted } : undefined;
}

const REPLACED = /^(HOME|ARGUMENTS|user_config|CLAUDE_(SKILL_DIR|PROJECT_DIR|PLUGIN_(ROOT|DATA)|SESSION_ID|EFFORT))$/;

function uncheckablePartOf(command: string, { argumentNames }: CommandSetting): string | undefined {
  const expanded = command.replace(QUOTED, (quoted) => (quoted.startsWith("'") ? '' : quoted));
  if (/\$\((?!\()|`/.test(expanded)) return 'another command';
  if (/(^|[;&|\n])[ \t]*case .* in\s/.test(command.replace(QUOTED, '""'))) return 'a "case"';
  const isKnown = (name: string) => REPLACED.test(name) || argumentNames.includes(name) || command.includes(`${name}=`);
  const variable = [...expanded.matchAll(/(?<!\\)\$\{?([a-z_]\w*)/gi)].find(([, name = '']) => !isKnown(name));
  return variable && `the variable $${variable[1]}`;
}

/** Quotes around the program make no difference, unlike those around its arguments. */
function isAllowed(simple: string, permissions: readonly Permission[]): boolean {
  const unquoted = simple.replace(/^\S+/, (program) => program.replaceAll('"', ''));
  return permissions.some((one) => allowsCommand(one, simple) || allowsCommand(one, unquoted));
}

const READERS = ['cat', 'head', 'tail', 'ls', 'find', 'wc'];
/** Their first operand is a pattern or a program. */
const SEARCHERS = ['grep', 'sed', 'jq'];
const WORD = /(?:'[^']*'|"[^"]*"|[^\s>'"])+/g;

/** No permission for the program helps: it takes a `rule` to read that place. */
function outsidePathsIn(simple: string, { permissions, isInPlugin }: CommandSetting) {
  const [program = '', ...words] = simple.match(WORD) ?? [];
  const operands = words.filter((word) => !word.startsWith('-'));
  const paths = READERS.includes(program) ? operands : SEARCHERS.includes(program) ? operands.slice(1) : [];
  return paths
    .map((word) => word.replaceAll('"', '').replace(/^\$(HOME\b|\{HOME\})/, '~'))
    .filter((path) => /^~(\/|$)/.test(path) || (isInPlugin && /^\$\{CLAUDE_(PLUGIN_ROOT|SKILL_DIR)\}/.test(path)))
    .filter((path) => !permissions.some((one) => mayAllowReading(one, path)))
    .map((path) => ({ path, rule: readingPermissionFor(path, /^(ls|find)$/.test(program)) }));
}

/** Undefined where the path is not plain, or the rule would open the whole home folder. */
function readingPermissionFor(path: string, isFolder: boolean): string | undefined {
  const [fixed = '', pattern] = path.split(/\/[^/]*[*?]|\/$/);
  if (!/^(~|\$\{\w+\})(\/(?!\.\.)[\w.-]+)*$/.test(fixed) || fixed === '~') return undefined;
  // An absolute path in a rule starts with two slashes.
  return `Read(${fixed.replace(/^\$/, '/$')}${isFolder || pattern !== undefined ? '/**' : ''})`;
}

/** The command as far as its first option or argument. Undefined for an interpreter alone, which would run anything. */
function permissionFor(command: string): string | undefined {
  const start = /^command -v|^\S+(?: (?!-|\$(?:ARGUMENTS|\d))[^\s'(),]+(?= |$)){0,2}/.exec(command)?.[0] ?? '';
  return /^((ba|z)?sh|python3?|node|deno|ruby|perl)$/.test(start) ? undefined : `Bash(${start} *)`;
}
