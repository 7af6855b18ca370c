// VS Code's own forgiving reader of headers, as far as top-level keys go. Every scalar is text, the first of two equal
// keys counts, and it stops without a word at the first thing that it cannot take for a key.
import { parseYaml } from '../../../documents/yaml.js';
import { scalarAt } from '../../../documents/yaml-tree.js';

export interface Attributes {
  /** Undefined stands for a list or a map. */
  readonly values: ReadonlyMap<string, string | undefined>;
  readonly repeated: ReadonlySet<string>;
  /** The key after whose value reading stopped early; empty if that was before the first. */
  readonly stoppedAfter?: string;
  /** Reading stopped in the middle of a line of that value. */
  readonly isCut?: boolean;
}

interface Value {
  readonly text: string | undefined;
  /** The index of the first line after it. */
  readonly next: number;
  /** More follows on its last line, which ends the reading. */
  readonly isLast?: boolean;
}

const KEY = /^[ \t]*("[^"]*"|'[^']*'|(?!-[ \t])[^\s"'#[{](?:(?![ \t]#).)*?):(?:[ \t]+|$)/;
const QUOTED = /^(?:"((?:[^"\\]|\\[\s\S])*)"?|'((?:[^']|'')*)'?)/;
const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|.)/g;
const ESCAPED = 'ntr\\"/ 0abevf_';
const UNESCAPED = '\n\t\r\\"/ \0\x07\b\x1b\v\f\xa0';

const indentOf = (line = '') => line.search(/[^ \t]|$/);
const isBlank = (line = '') => indentOf(line) === line.length;
const isSkipped = (line = '') => isBlank(line) || /^[ \t]*[#%]/.test(line);
const isItem = (line = '') => /^[ \t]*-([ \t]|$)/.test(line);

export function readAttributes(block: string): Attributes {
  if (/^\s*\{/.test(block)) return flowAttributes(block);
  const lines = block.split(/\r\n?|\n/);
  const values = new Map<string, string | undefined>();
  const repeated = new Set<string>();
  const base = indentOf(lines[skip(lines, 0)]);
  // The indents of the collections that are open; their content is read only to find where it ends.
  const open: number[] = [];
  let last = '';
  for (let at = skip(lines, 0); at < lines.length; ) {
    const line = lines[at] ?? '';
    const indent = indentOf(line);
    while (indent < (open.at(-1) ?? 0) || (indent === base && open.length > 0 && !isItem(line))) open.pop();
    const dashes = open.length > 0 ? (/^[ \t]*(?:-(?:[ \t]+|$))+/.exec(line)?.[0].length ?? 0) : 0;
    const key = KEY.exec(line.slice(dashes));
    if (indent < base || (!key && !dashes)) return { values, repeated, stoppedAfter: last };
    const value = valueAt(lines, at, dashes + (key?.[0].length ?? 0), key ? Math.max(dashes, indent) : indent);
    if (open.length === 0) {
      last = key?.[1]?.trimEnd().replace(/^(["'])(.*)\1$/, '$2') ?? '';
      if (values.has(last)) repeated.add(last);
      else values.set(last, value.text);
    }
    if (value.isLast) return { values, repeated, stoppedAfter: last, isCut: true };
    at = skip(lines, value.next);
    if (value.text === undefined && (indentOf(lines[at]) > indent || isItem(lines[at]))) open.push(indentOf(lines[at]));
  }
  return { values, repeated };
}

function flowAttributes(block: string): Attributes {
  const { root } = parseYaml(block);
  const entries = root?.kind === 'map' ? root.entries.toReversed() : [];
  const values = new Map(entries.map(({ key, value }) => [key.text, value.kind === 'scalar' ? value.text : undefined]));
  return { values, repeated: new Set() };
}

function skip(lines: readonly string[], from: number): number {
  let at = from;
  while (at < lines.length && isSkipped(lines[at])) at++;
  return at;
}

/** The value that starts at `column` of line `at`, or on the lines below, under a key at `indent`. */
function valueAt(lines: readonly string[], at: number, column: number, indent: number): Value {
  const rest = (lines[at] ?? '').slice(column);
  if (rest === '' || rest.startsWith('#')) {
    const below = skip(lines, at + 1);
    const line = lines[below] ?? '';
    if (isItem(line) && indentOf(line) >= indent) return { text: undefined, next: below };
    if (indentOf(line) <= indent) return { text: '', next: below };
    return KEY.test(line) ? { text: undefined, next: below } : valueAt(lines, below, indentOf(line), indent);
  }
  if (isItem(rest)) return { text: undefined, next: at + 1 };
  if (/^["'[{]/.test(rest)) return enclosed(lines, at, rest);
  if (/^[|>][1-9+-]*[ \t]*(#|$)/.test(rest)) return blockScalar(lines, at, rest, indent);
  return plain(lines, at, rest, indent);
}

/** A quoted value or a flow collection. One that is never closed takes the rest of the header. */
function enclosed(lines: readonly string[], at: number, rest: string): Value {
  const lengthIn = (text: string) => (/^["']/.test(text) ? (QUOTED.exec(text)?.[0].length ?? 0) : flowLength(text));
  let source = rest;
  for (let more = 1; lengthIn(`${source}\n`) > source.length && at + more / 2 < lines.length; more *= 2) {
    source = [rest, ...lines.slice(at + 1, at + 1 + more)].join('\n');
  }
  const written = source.slice(0, lengthIn(source));
  const [, double, single] = QUOTED.exec(written) ?? [];
  const text = double === undefined ? single && folded(single).replaceAll("''", "'") : unescaped(double);
  return { text, next: at + written.split('\n').length, isLast: !/^[ \t]*(#|\n|$)/.test(source.slice(written.length)) };
}

function flowLength(text: string): number {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/(?<=[[{,:]\s?)(?:"(?:[^"\\]|\\.)*"|'[^']*')|[[\]{}]/g)) {
    if (token.length === 1) depth += '[{'.includes(token) ? 1 : -1;
    if (depth === 0) return index + 1;
  }
  return text.length;
}

function folded(text: string): string {
  return text.replace(/[ \t\n]+/g, (gap) => (gap.includes('\n') ? gap.replace(/[ \t]/g, '').slice(1) || ' ' : gap));
}

/** An unknown escape stays as written. */
function unescaped(text: string): string {
  const joined = text.replace(/\\(?:\n[ \t]*|.)/g, (sequence) => (sequence[1] === '\n' ? '' : sequence));
  return folded(joined).replace(ESCAPE, (sequence, code: string) =>
    code.length > 1
      ? String.fromCodePoint(Number.parseInt(code.slice(1), 16))
      : (UNESCAPED[ESCAPED.indexOf(code)] ?? sequence),
  );
}

function blockScalar(lines: readonly string[], at: number, indicator: string, indent: number): Value {
  let next = at + 1;
  let least: number | undefined;
  for (; next < lines.length; next++) {
    const spaces = (lines[next] ?? '').search(/[^ ]/);
    if (spaces < 0) continue;
    least ??= /^.[+-]?\d/.test(indicator) ? indent + 1 : Math.max(spaces, indent + 1);
    if (spaces < least) break;
  }
  const content = lines.slice(at + 1, next).map((line) => line.slice(indent));
  const { root } = parseYaml(`key: ${indicator}\n${content.join('\n')}${next < lines.length ? '\n' : ''}`);
  return { text: scalarAt(root, 'key')?.text ?? '', next };
}

/** It goes on over indented lines, up to a comment or a line that looks like a key. Quotes that start a line count. */
function plain(lines: readonly string[], at: number, first: string, indent: number): Value {
  let text = '';
  let part = plainLine(first, at);
  for (;;) {
    text += part.text;
    let below = part.next;
    while (below < lines.length && isBlank(lines[below])) below++;
    const line = lines[below] ?? '';
    const rest = line.slice(indentOf(line));
    const ends = part.isLast || part.hasComment || indentOf(line) <= indent || /^[#[{]/.test(rest) || KEY.test(line);
    if (ends) return { ...part, text };
    text += '\n'.repeat(below - part.next) || ' ';
    part = /^["']/.test(rest) ? enclosed(lines, below, rest) : plainLine(rest, below);
  }
}

function plainLine(line: string, at: number): Value & { hasComment?: boolean } {
  const comment = line.search(/[ \t]#/);
  let end = comment < 0 ? line.length : comment;
  while (line[end - 1] === ' ' || line[end - 1] === '\t') end--;
  return { text: line.slice(0, end), next: at + 1, hasComment: comment >= 0 };
}
