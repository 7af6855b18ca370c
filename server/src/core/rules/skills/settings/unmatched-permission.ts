import { child } from '../../../base/paths.js';
import { quote } from '../../../base/wording.js';
import { type Permission, permissionsIn } from '../../../documents/permissions.js';
import { entryOf, nodeAt } from '../../../documents/yaml-tree.js';
import { claudeCode } from '../../../hosts/assistants/claude-code/index.js';
import { arrivalOf, intendedHostsOf } from '../../../index/targets.js';
import { manifestAt } from '../../../project/plugins.js';
import { defineRule, type RuleContext, type Severity } from '../../rule.js';
import { exampleSkill } from '../examples.js';
import { reportEach } from '../reporting.js';
import { mayRunOnClaudeCode, ON_CLAUDE_CODE, rewriting } from './claude-code.js';

export const unmatchedPermission = defineRule({
  id: 'unmatched-permission',
  severity: 'warning',
  summary: 'A rule in `allowed-tools` or `disallowed-tools` does not match what it was written for.',
  why: "Claude Code passes over such a rule in silence, and asks the user each time. `:*` is special only at the very end of a pattern, a pattern before it is taken literally, and one pair of parentheses holds one pattern. A tool of a plugin's own MCP server is `mcp__plugin_PLUGIN_SERVER__TOOL`. A pattern is left alone when the same list names its whole tool. An allowed tool other than `Bash` in small letters is info.",
  example: {
    bad: exampleSkill({ keys: 'allowed-tools: Bash(npm:ci:*)' }),
    good: exampleSkill({ keys: 'allowed-tools: Bash(npm ci:*)' }),
  },
  skill(context, { header }) {
    const listed = (key: string) => withoutCovered(permissionsIn(context.text, nodeAt(header?.root, key)));
    const allowed = listed('allowed-tools');
    const disallowed = listed('disallowed-tools');
    const permissions = [...allowed, ...disallowed];
    if (permissions.length === 0 || !mayRunOnClaudeCode(context)) return;
    // Other hosts name their tools in lower case.
    const isForClaudeAlone = intendedHostsOf(context.library, context.path).length === 1;
    const faults = permissions.flatMap((permission, index) => {
      const fault =
        faultOf(permission, permissions[index - 1]) ??
        ofOwnServer(context, permission, allowed.includes(permission) ? allowed : disallowed) ??
        (isForClaudeAlone ? miscased(permission, allowed) : undefined);
      return fault ? { permission, ...fault } : [];
    });
    reportEach(context, faults, ({ permission, words, meant, severity, replaces = permission }) => ({
      span: permission.span,
      severity,
      message: `On Claude Code, ${quote(permission.written)} ${words}`,
      hosts: ON_CLAUDE_CODE,
      fixes: [rewriting(context, replaces, `Change to ${quote(meant)}`, meant)],
    }));
  },
});

/** Beside a bare `Bash`, it makes no difference what a pattern for `Bash` matches. */
function withoutCovered(permissions: readonly Permission[]): Permission[] {
  const wholeTools = new Set(permissions.filter(({ pattern }) => pattern === undefined).map(({ tool }) => tool));
  return permissions.filter(
    ({ tool, pattern, isClosed }) => pattern === undefined || !isClosed || !wholeTools.has(tool),
  );
}

interface Fault {
  readonly words: string;
  readonly meant: string;
  readonly replaces?: Permission;
  readonly severity?: Severity;
}

function faultOf(permission: Permission, previous: Permission | undefined): Fault | undefined {
  const { written, tool, pattern, isClosed, node, span } = permission;
  if (pattern === undefined) return undefined;
  if (!isClosed) return { words: 'matches nothing: its parenthesis is never closed', meant: `${written})` };
  if (tool === '' && previous?.node === node && previous.written === 'Bash') {
    const replaces = { ...permission, written: `Bash ${written}`, span: { start: previous.span.start, end: span.end } };
    return {
      words: 'limits nothing: the space before it leaves "Bash" alone, for any command',
      meant: `Bash${written}`,
      replaces,
    };
  }
  if (tool !== 'Bash') return undefined;
  const parts = pattern.split(/(?<=[: ]\*) ?[,|] ?|, /);
  if (parts.length > 1 && !/["']/.test(pattern) && pattern.endsWith('*')) {
    const meant = parts.map((part) => `Bash(${mended(part)})`).join(', ');
    return { words: 'matches no command: one pair of parentheses holds one pattern', meant };
  }
  const meant = `Bash(${mended(pattern)})`;
  if (meant === written) return undefined;
  const why = hasColonInProgram(pattern)
    ? 'a colon does not stand for a space, and ":*" is special only at the end'
    : 'all that stands before ":*" is taken literally';
  return { words: `matches no command: ${why}`, meant };
}

/** No program has a colon in its name, but for a drive's. Its arguments may, as in `npm run test:unit`. */
function hasColonInProgram(pattern: string): boolean {
  return /^[\w./-]{2,}:(?!\*$|$)/.test(pattern);
}

function mended(pattern: string): string {
  const isPrefix = pattern.endsWith(':*');
  const start = isPrefix ? pattern.slice(0, -2) : pattern;
  const words = hasColonInProgram(pattern) ? start.replace(/(?<=^\S*): ?/g, ' ') : start;
  if (!isPrefix) return words;
  if (!words.includes('*')) return `${words.trimEnd()}:*`;
  return words.endsWith('*') ? words : `${words.trimEnd()} *`;
}

/** The tools of a plugin's MCP server have the plugin's name in theirs. */
function ofOwnServer(
  { library, path }: RuleContext,
  { tool }: Permission,
  list: readonly Permission[],
): Fault | undefined {
  const server = /^mcp__(.+?)(__|$)/.exec(tool)?.[1];
  const plugin = server ? arrivalOf(library, claudeCode, path).plugin : undefined;
  if (!server || !plugin) return undefined;
  const [servers, manifest] = ['.mcp.json', '.claude-plugin/plugin.json'].map(
    (file) => manifestAt(library, child(plugin.folder, file)).root,
  );
  const isOwn = [servers, nodeAt(servers, 'mcpServers'), nodeAt(manifest, 'mcpServers')].some((map) =>
    entryOf(map, server),
  );
  const prefix = `mcp__plugin_${plugin.name}_${server}`.replace(/[^\w-]/g, '_');
  const meant = prefix + tool.slice(`mcp__${server}`.length);
  if (!isOwn || list.some((other) => [meant, prefix, `${prefix}__*`].includes(other.tool))) return undefined;
  return { words: `matches no tool of the plugin's server, whose names start with ${prefix}`, meant };
}

const TOOLS = ['Bash', 'Read', 'Write', 'Edit', 'Glob', 'Grep', 'WebFetch', 'WebSearch', 'Skill', 'Agent'];

function miscased(permission: Permission, allowed: readonly Permission[]): Fault | undefined {
  const { written, tool } = permission;
  const known = TOOLS.find((name) => name !== tool && name.toLowerCase() === tool.toLowerCase());
  if (!known) return undefined;
  // Lists of tools are copied whole, and the others are mostly unused or need no leave.
  const isLost =
    !allowed.includes(permission) || (known === 'Bash' && !allowed.some((other) => other.written === known));
  return {
    words: `names no tool: it is called ${known}`,
    meant: known + written.slice(tool.length),
    severity: isLost ? 'warning' : 'info',
  };
}
