// YAML text to a tree with offsets. An error costs only the top-level key under which it lies.
import { isAlias, isMap, isScalar, isSeq, type ParsedNode, parseDocument, type Scalar } from 'yaml';
import { limits } from '../limits.js';
import { detach, type Span } from '../text.js';
import { parsePlainYaml } from './plain-yaml.js';
import type { YamlDocument, YamlEntry, YamlError, YamlNode, YamlScalar } from './yaml-tree.js';

/** Parses `span` of `text`, or all of it. JSON is YAML too. Offsets are into `text`. */
export function parseYaml(text: string, span: Span = { start: 0, end: text.length }): YamlDocument {
  const source = detach(text.slice(span.start, span.end));
  return parsePlainYaml(source, span.start) ?? parseAnyYaml(source, span.start);
}

export function parseAnyYaml(source: string, offset: number): YamlDocument {
  const whole = parseStrictly(source, offset);
  const [error] = whole.errors;
  if (!error || error.code === 'TOO_DEEP' || error.code === 'TOO_MANY_ALIASES') return whole;
  return parseKeyByKey(source, offset, error) ?? whole;
}

const TOP_LEVEL_KEY = /^([\p{L}\p{N}_$][^\s:#]*(?: [^\s:#]+){0,8}) ?:(?=\s|$)/gmu;
const MOST_RECOVERED_KEYS = 1000;

/** The `yaml` package lets one bad value swallow the keys after it, so each key gets a parse of its own. */
function parseKeyByKey(source: string, offset: number, firstError: YamlError): YamlDocument | undefined {
  const keys = [...source.matchAll(TOP_LEVEL_KEY)];
  if (keys.length === 0 || keys.length > MOST_RECOVERED_KEYS) return undefined;
  const entries: YamlEntry[] = [];
  const errors: YamlError[] = [];
  keys.forEach((match, index) => {
    const name = match[1] as string;
    const start = offset + match.index;
    const chunk = source.slice(match.index, keys[index + 1]?.index);
    const {
      root,
      errors: [error],
    } = parseStrictly(chunk, start);
    const parsed = root?.kind === 'map' ? root.entries : [];
    if (error) errors.push({ ...error, key: name });
    const written = chunk.slice(match[0].length);
    const isBlockCollection = /^[ \t]*(#.*)?\r?\n/.test(written) && parsed[0]?.value.kind !== 'scalar';
    if (!error) entries.push(...parsed);
    else if (parsed[0] && isBlockCollection) entries.push(parsed[0]);
    else {
      const key = scalar(name, 'plain', { start, end: start + name.length });
      entries.push({ key, value: brokenScalar(written, start + match[0].length) });
    }
  });
  const span = { start: offset + (keys[0]?.index ?? 0), end: offset + source.trimEnd().length };
  return { root: { kind: 'map', isFlow: false, entries, span }, errors: errors.length > 0 ? errors : [firstError] };
}

function scalar(text: string, style: YamlScalar['style'], span: Span): YamlScalar {
  return { kind: 'scalar', value: text, text, style, span };
}

function brokenScalar(written: string, offset: number): YamlScalar {
  const trimmed = written.trim();
  const start = offset + (trimmed ? written.length - written.trimStart().length : 0);
  const folded = trimmed.split('\n').map((line) => line.trim());
  return scalar(folded.join(' '), 'broken', { start, end: start + trimmed.length });
}

const STYLES: Record<Scalar.Type, YamlScalar['style']> = {
  PLAIN: 'plain',
  QUOTE_SINGLE: 'single',
  QUOTE_DOUBLE: 'double',
  BLOCK_FOLDED: 'folded',
  BLOCK_LITERAL: 'literal',
};

/** Aliases may repeat this many nodes: far more than real files do, and few enough to walk. */
const MOST_ALIASED_NODES = 100_000;

function parseStrictly(source: string, offset: number): YamlDocument {
  const spanOf = (start: number, end: number): Span => ({
    start: offset + Math.min(start, source.length),
    end: offset + Math.min(end, source.length),
  });
  // `uniqueKeys` compares every pair of keys; duplicate-key does that job in one pass.
  const document = parseDocument(source, { uniqueKeys: false, prettyErrors: false, logLevel: 'silent' });
  const errors: YamlError[] = document.errors.map(({ code, message, pos }) => ({
    code,
    message,
    span: spanOf(...pos),
  }));
  const anchors = new Map<string, { node: YamlNode; size: number; height: number }>();
  let refusal: YamlError | undefined;
  let nodes = 0;
  let aliasedNodes = 0;
  let deepest = 0;

  const nothingAt = (at: number): YamlScalar => ({ ...scalar('', 'plain', { start: at, end: at }), value: null });

  function convert(node: ParsedNode, depth: number): YamlNode {
    let end = node.range[1];
    while (end > node.range[0] && /\s/.test(source[end - 1] ?? ' ')) end--;
    const span = spanOf(node.range[0], end);
    const target = isAlias(node) ? anchors.get(node.source) : undefined;
    const [nodesBefore, deepestBefore] = [nodes, deepest];
    nodes += target?.size ?? 1;
    aliasedNodes += target?.size ?? 0;
    deepest = depth + (target?.height ?? 0);
    if (deepest > limits.yamlDepth) {
      refusal ??= { code: 'TOO_DEEP', message: `Nested deeper than the limit of ${limits.yamlDepth} levels`, span };
    } else if (aliasedNodes > MOST_ALIASED_NODES) {
      refusal ??= { code: 'TOO_MANY_ALIASES', message: 'Aliases expand past the limit of 100,000 values', span };
    }
    if (refusal) return nothingAt(span.start);

    let converted: YamlNode;
    if (isScalar(node)) {
      const text = node.source ?? '';
      const isJson = node.value === null || /^(string|number|boolean)$/.test(typeof node.value);
      const value = isJson ? (node.value as YamlScalar['value']) : text;
      converted = { kind: 'scalar', value, text, style: STYLES[node.type ?? 'PLAIN'], span };
    } else if (isSeq(node)) {
      const items = node.items.filter((item) => item?.range).map((item) => convert(item, depth + 1));
      converted = { kind: 'list', isFlow: node.flow === true, items, span };
    } else if (isMap(node)) {
      const entries = node.items.map((pair) => {
        const written = pair.key ? convert(pair.key, depth + 1) : nothingAt(span.start);
        const asText = () => source.slice(written.span.start - offset, written.span.end - offset);
        const key = written.kind === 'scalar' ? written : scalar(asText(), 'broken', written.span);
        return { key, value: pair.value ? convert(pair.value, depth + 1) : nothingAt(key.span.end) };
      });
      converted = { kind: 'map', isFlow: node.flow === true, entries, span };
    } else if (target) {
      converted = { ...target.node, span, isAlias: true };
    } else {
      errors.push({ code: 'BAD_ALIAS', message: `No anchor is named "${node.source}"`, span });
      converted = scalar(`*${node.source}`, 'broken', span);
    }
    if (node.anchor) anchors.set(node.anchor, { node: converted, size: nodes - nodesBefore, height: deepest - depth });
    deepest = Math.max(deepest, deepestBefore);
    return converted;
  }

  const root = document.contents ? convert(document.contents, 0) : undefined;
  return refusal ? { root: undefined, errors: [refusal] } : { root, errors: errors.slice(0, 1) };
}
