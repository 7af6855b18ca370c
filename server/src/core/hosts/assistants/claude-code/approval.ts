// Which load-time commands Claude Code refuses. Nobody is asked about one, so a refusal stops the skill.
import { quote } from '../../../base/wording.js';
import { allowsAnyCommand, allowsCommand, type Permission } from '../../../documents/permissions.js';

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

export function refusalOf(command: string, setting: CommandSetting): Refusal | undefined {
  const { permissions } = setting;
  if (permissions.some(allowsAnyCommand)) return undefined;
  const unchecked = uncheckablePartOf(command, setting);
  if (unchecked)
    return { why: `its command holds ${unchecked}, which no permission short of all of Bash covers`, wanted: [] };
  const simples = (command.match(SIMPLE_COMMAND) ?? []).map((one) => one.replace(/ [\d&]?>>?&? ?[\w/]+/g, '').trim());
  const refused = simples.filter((simple) => NEEDS_LEAVE.test(simple) && !isAllowed(simple, permissions));
  const outside = simples.flatMap((simple) => outsidePathIn(simple, setting) ?? []);
  // It refuses a command that sets a variable and runs it, even when the permission is spelled alike.
  const setsVariable = /(^|[\s;])(\w+)=[\s\S]*\$\{?\2\b/.test(command);
  const wanted = setsVariable ? [] : [...refused.map(permissionFor), ...outside.map(readingPermissionFor)];
  if (refused[0]) return { why: `"allowed-tools" does not allow its command ${quote(refused[0], 60)}`, wanted };
  if (outside[0])
    return { why: `its command may not read ${quote(outside[0], 80)}, outside the user's project`, wanted };
  return undefined;
}

function uncheckablePartOf(command: string, { argumentNames }: CommandSetting): string | undefined {
  const expanded = command.replace(QUOTED, (quoted) => (quoted.startsWith("'") ? '' : quoted));
  if (/\$\((?!\()|`/.test(expanded)) return 'another';
  if (/(^|[;&|\n])\s*case .* in\s/.test(command.replace(QUOTED, '""'))) return 'a "case"';
  const isKnown = (name: string) =>
    /^(HOME|ARGUMENTS|CLAUDE_\w+|user_config)$/.test(name) ||
    argumentNames.includes(name) ||
    command.includes(`${name}=`);
  const variable = [...expanded.matchAll(/(?<!\\)\$\{?([a-z_]\w*)/gi)].find(([, name = '']) => !isKnown(name));
  return variable && `the variable $${variable[1]}`;
}

/** Quotes around the program make no difference, unlike those around its arguments. */
function isAllowed(simple: string, permissions: readonly Permission[]): boolean {
  const unquoted = simple.replace(/^\S+/, (program) => program.replaceAll('"', ''));
  return permissions.some((one) => allowsCommand(one, simple) || allowsCommand(one, unquoted));
}

const READER = /^(cat|head|tail|ls|grep|sed|find|jq|wc) /;
const OUTSIDE = /(?<= )(~|\$HOME|\$\{(HOME|CLAUDE_PLUGIN_ROOT|CLAUDE_SKILL_DIR)\})(\/\S*|(?= |$))/;

/** No permission for the program helps: it takes one to read that place. */
function outsidePathIn(simple: string, { permissions, isInPlugin }: CommandSetting): string | undefined {
  const path = READER.test(simple) ? OUTSIDE.exec(simple.replace(/'[^']*'|"/g, ''))?.[0] : undefined;
  if (!path || (path.startsWith('${CLAUDE') && !isInPlugin)) return undefined;
  const mayBeAllowed = permissions.some(({ tool, pattern = '' }) => tool === 'Read' && /^(\/[/$]|~)/.test(pattern));
  return mayBeAllowed ? undefined : path;
}

/** An absolute path in a rule starts with two slashes. */
function readingPermissionFor(path: string): string {
  const placeholder = /^\$\{CLAUDE_\w+\}/.exec(path)?.[0];
  return `Read(${placeholder ? `/${placeholder}/**` : path.replace(/^\$\{?HOME\}?/, '~')})`;
}

/** The command as far as its first option or argument. */
function permissionFor(command: string): string {
  const start = /^command -v|^\S+(?: (?!-|\$(?:ARGUMENTS|\d))[^\s'(),]+(?= |$)){0,2}/.exec(command)?.[0];
  return `Bash(${start} *)`;
}
