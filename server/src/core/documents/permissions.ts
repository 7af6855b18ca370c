// Claude Code's permission rules, such as `Bash(git add *)`, as a header or a settings file lists them.
import type { Span } from '../base/text.js';
import type { YamlNode, YamlScalar } from './yaml-tree.js';

export interface Permission {
  readonly written: string;
  readonly tool: string;
  /** What stands in the parentheses. */
  readonly pattern: string | undefined;
  readonly isClosed: boolean;
  /** The value that holds it. */
  readonly node: YamlScalar;
  /** That of the whole value, where escapes or line breaks keep the rule from being found in the text. */
  readonly span: Span;
}

const balanced = (depth: number): string => (depth === 0 ? '[^()]*' : `(?:[^()]|\\(${balanced(depth - 1)}\\))*`);

/** Commas and spaces part the rules, except inside parentheses. A command may nest those. */
const RULE = new RegExp(String.raw`(?=[^\s,])([^\s,(]*)(?:\((${balanced(5)})(\)?))?`, 'g');

export function permissionsIn(text: string, list: YamlNode | undefined): Permission[] {
  const nodes = list?.kind === 'list' ? list.items : list ? [list] : [];
  return nodes.flatMap((node) => {
    if (node.kind !== 'scalar' || typeof node.value !== 'string') return [];
    const source = text.slice(node.span.start, node.span.end);
    let from = 0;
    return [...node.text.matchAll(RULE)].map(([written, tool = '', pattern, closer]): Permission => {
      const at = source.indexOf(written, from);
      from = at < 0 ? from : at + written.length;
      const span = at < 0 ? node.span : { start: node.span.start + at, end: node.span.start + from };
      return { written, tool, pattern, isClosed: closer !== '', node, span };
    });
  });
}

export function allowsAnyCommand({ tool, pattern, isClosed }: Permission): boolean {
  return tool === 'Bash' && isClosed && (!pattern || pattern === '*');
}

/** A pattern that ends in `:*` is a prefix of whole words, taken literally. In any other, `*` stands for any text. */
export function allowsCommand(permission: Permission, command: string): boolean {
  const { tool, pattern = '', isClosed } = permission;
  if (tool !== 'Bash' || !isClosed) return false;
  if (pattern.endsWith(':*')) return `${command} `.startsWith(`${pattern.slice(0, -2)} `);
  return allowsAnyCommand(permission) || fitsWildcards(pattern, command) || fitsWildcards(pattern, `${command} `);
}

/** `path` starts with `~` or a placeholder. A rule with an absolute path may or may not cover that. */
export function mayAllowReading({ tool, pattern = '' }: Permission, path: string): boolean {
  if (tool !== 'Read' || !/^(~|\/[/$])/.test(pattern)) return false;
  const place = pattern.replace(/^\/\$/, '$');
  const isOfPlugin = place.startsWith('${CLAUDE_PLUGIN_ROOT}') && /^\$\{CLAUDE_SKILL_DIR\}/.test(path);
  return place.startsWith('//') || isOfPlugin || fitsWildcards(place, path) || fitsWildcards(place, `${path}/`);
}

function fitsWildcards(pattern: string, text: string): boolean {
  const [first = '', ...others] = pattern.split('*');
  const last = others.pop();
  if (last === undefined || !text.startsWith(first)) return text === pattern;
  let from = first.length;
  for (const part of others) {
    const at = text.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  return text.slice(from).endsWith(last);
}
