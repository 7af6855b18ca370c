// A fast path for the YAML that nearly all headers are: keys with one-line values or simple blocks, and one level of
// nesting. It gives up on anything else. A property test holds it to the full parser's result.
import type { YamlDocument, YamlEntry, YamlList, YamlMap, YamlNode, YamlScalar } from './yaml-tree.js';

/** Tabs, lone carriage returns and unprintable characters all have rules of their own. */
const UNUSUAL =
  /[^\n\r -~\u00a1-\u167f\u1681-\u1fff\u200b-\u2027\u2030-\u205e\u2060-\u2fff\u3001-\ufefe\uff00-\ufffd]|\r(?!\n)/;

const KEY = /([A-Za-z][\w-]{0,100}):(?: +|(?=\r?\n|$))/y;
const PLAIN_START = /^[^-?:,[\]{}#&*!|>'"%@`]/;
const TYPED = /^(?:[~+.\d][\w.+-]*|null|true|false)$/i;

interface Line {
  readonly start: number;
  readonly indent: number;
  /** Without indentation, trailing spaces and the line end. */
  readonly text: string;
  readonly hasTrailingSpace: boolean;
}

export function parsePlainYaml(source: string, offset: number): YamlDocument | undefined {
  if (/^\s*[[{]/.test(source) || UNUSUAL.test(source)) return undefined;
  let start = offset;
  const lines = source.split('\n').map((written): Line => {
    const text = written.trim();
    const indent = text === '' ? 0 : written.length - written.trimStart().length;
    const line = { start: start + indent, indent, text, hasTrailingSpace: / \r?$/.test(written) };
    start += written.length + 1;
    return line;
  });
  const entries: YamlEntry[] = [];
  for (let index = 0; index < lines.length; ) {
    const line = lines[index++] as Line;
    if (line.text === '') continue;
    const first = index;
    while (lines[index] && (lines[index]?.indent || lines[index]?.text === '')) index++;
    const below = lines.slice(first, index);
    while (below.at(-1)?.text === '' && !below.at(-1)?.hasTrailingSpace) below.pop();
    const entry = line.indent === 0 ? readEntry(line, below) : undefined;
    if (!entry) return undefined;
    entries.push(entry);
  }
  const root = toMap(entries);
  return root && { root, errors: [] };
}

function readEntry(line: Line, below: readonly Line[]): YamlEntry | undefined {
  KEY.lastIndex = 0;
  const name = KEY.exec(line.text)?.[1];
  if (name === undefined || TYPED.test(name)) return undefined;
  const written = line.text.slice(KEY.lastIndex);
  const start = line.start + KEY.lastIndex;
  let value: YamlNode | undefined;
  if (below.length === 0) value = readOneLine(written, start);
  else if (below.some(({ indent }) => indent !== below[0]?.indent || indent === 0)) return undefined;
  else if (written !== '') value = readBlockScalar(written, start, below);
  else value = below[0]?.text.startsWith('- ') ? readList(below) : toMap(below.map((nested) => readEntry(nested, [])));
  return value && { key: scalar(name, name, 'plain', line.start, name.length), value };
}

function scalar(
  value: YamlScalar['value'],
  text: string,
  style: YamlScalar['style'],
  start: number,
  length: number,
): YamlScalar {
  return { kind: 'scalar', value, text, style, span: { start, end: start + length } };
}

function readOneLine(written: string, start: number): YamlNode | undefined {
  const { length } = written;
  if (/^"[^"\\]*"$/.test(written)) return scalar(written.slice(1, -1), written.slice(1, -1), 'double', start, length);
  if (/^'[^']*(?:''[^']*){0,100}'$/.test(written)) {
    const text = written.slice(1, -1).replaceAll("''", "'");
    return scalar(text, text, 'single', start, length);
  }
  if (/^\[[^[\]{}:#]*\]$/.test(written)) return readFlowList(written, start);
  if (!PLAIN_START.test(written) || /: |:$| #/.test(written)) return undefined;
  if (written === 'true' || written === 'false') return scalar(written === 'true', written, 'plain', start, length);
  if (/^\d{1,15}(\.\d{1,15})?$/.test(written)) return scalar(Number(written), written, 'plain', start, length);
  const isText = !TYPED.test(written) || /^\d+(\.\d+\.\d+|-\d+-\d+)$/.test(written);
  return isText ? scalar(written, written, 'plain', start, length) : undefined;
}

function readFlowList(written: string, start: number): YamlList | undefined {
  let next = start + 1;
  const parts = written === '[]' ? [] : written.slice(1, -1).split(',');
  const items = parts.map((part) => {
    const item = readOneLine(part.trim(), next + part.length - part.trimStart().length);
    next += part.length + 1;
    return item;
  });
  return items.every(isDefined)
    ? { kind: 'list', isFlow: true, items, span: { start, end: start + written.length } }
    : undefined;
}

function readBlockScalar(indicator: string, start: number, lines: readonly Line[]): YamlScalar | undefined {
  const last = lines.at(-1);
  if (!last || !/^[>|]-?$/.test(indicator) || lines.some((line) => line.hasTrailingSpace)) return undefined;
  const isFolded = indicator.startsWith('>');
  const text = lines.map((line) => line.text).join(isFolded ? ' ' : '\n') + (indicator.endsWith('-') ? '' : '\n');
  return scalar(text, text, isFolded ? 'folded' : 'literal', start, last.start + last.text.length - start);
}

function readList(lines: readonly Line[]): YamlList | undefined {
  const items = lines.map(({ text, start }) =>
    /^- \S/.test(text) ? readOneLine(text.slice(2), start + 2) : undefined,
  );
  if (!items.every(isDefined)) return undefined;
  return {
    kind: 'list',
    isFlow: false,
    items,
    span: { start: lines[0]?.start ?? 0, end: items.at(-1)?.span.end ?? 0 },
  };
}

function toMap(entries: readonly (YamlEntry | undefined)[]): YamlMap | undefined {
  if (entries.length === 0 || !entries.every(isDefined)) return undefined;
  const span = { start: entries[0]?.key.span.start ?? 0, end: entries.at(-1)?.value.span.end ?? 0 };
  return { kind: 'map', isFlow: false, entries, span };
}

function isDefined<T>(value: T | undefined): value is T {
  return value !== undefined;
}
