// Comments that switch a rule off for one line or one file.

import { editFile } from '../base/changes.js';
import { lineEndOf, type Span } from '../base/text.js';
import { languageOf } from '../documents/code/signs.js';
import { findHeader } from '../documents/header.js';
import { isReadOnly } from '../index/sources.js';
import { defineQuery, type Library } from '../project/library.js';
import { linesOf } from '../project/locations.js';
import { isMarkdown, regionIn } from '../project/pages.js';
import { type Finding, type Fix, unsafeFix } from './rule.js';

export interface Suppression {
  /** The lines that it covers; undefined for the whole file. */
  readonly lines: { readonly first: number; readonly last: number } | undefined;
  readonly rules: readonly { readonly id: string; readonly span: Span }[];
}

const COMMENT = /(?:<!--|#|\/\/) ?skillglass-disable-(next|file) +([a-z\d][a-z\d, -]*?)(?= *(?:-->|-- |\r?$))/dgm;

export const suppressionsIn = defineQuery((library, path): readonly Suppression[] => {
  const { text } = library.files.read(path);
  // V8 finds a short piece that starts with a rare letter soonest.
  if (!text.includes('killg')) return [];
  return [...text.matchAll(COMMENT)].flatMap((match) => {
    // A skill about Skillglass may show these comments as examples.
    const region = isMarkdown(path) ? regionIn(library, path, match.index) : undefined;
    if (region && region.kind !== 'comment') return [];
    const start = match.indices?.[2]?.[0] ?? 0;
    const rules = [...(match[2] ?? '').matchAll(/[^, ]+/g)].map(({ 0: id, index }) => ({
      id,
      span: { start: start + index, end: start + index + id.length },
    }));
    if (match[1] === 'file') return { lines: undefined, rules };
    const lines = linesOf(library, path);
    let next = lines.positionAt(match.index).line + 1;
    while (text.slice(lines.startOf(next), lines.spanOf(next).end).includes('skillglass-disable-')) next++;
    const unit = unitAround(library, path, next);
    return { lines: { first: next, last: Math.max(next, lines.positionAt(unit.end).line) }, rules };
  });
});

export function isSuppressed(
  library: Library,
  { file, rule, range }: Pick<Finding, 'file' | 'rule' | 'range'>,
  checkedFile: string,
): boolean {
  const covers = ({ lines, rules }: Suppression, isOwnFile: boolean) =>
    rules.some(({ id }) => id === rule) &&
    (!lines || (isOwnFile && lines.first <= range.start.line && range.start.line <= lines.last));
  return [...new Set([checkedFile, file])].some((holder) =>
    suppressionsIn(library, holder).some((suppression) => covers(suppression, holder === file)),
  );
}

/**
 * What a comment before this line covers, and so where one can stand without changing the file's meaning: a whole
 * Markdown block (a table or fence cannot hold a comment), or a YAML line with the more indented lines after it.
 */
function unitAround(library: Library, path: string, line: number): Span {
  const { text } = library.files.read(path);
  const lines = linesOf(library, path);
  const textAt = (index: number) => text.slice(lines.startOf(index), lines.spanOf(index).end);
  if (languageOf(path)) return lines.spanOf(line);
  let [first, last] = [line, line];
  if (isYamlAt(path, text, lines.startOf(line))) {
    const continues = (index: number) => /^([ \t]|- |$)/.test(textAt(index));
    while (first > 0 && continues(first)) first--;
    while (last + 1 < lines.count && continues(last + 1)) last++;
  } else {
    const region = regionIn(library, path, lines.startOf(line));
    if (region?.kind === 'fence') return region.span;
    const isRow = (index: number) => textAt(index).trimStart().startsWith('|');
    while (first > 0 && isRow(first) && isRow(first - 1)) first--;
    while (isRow(last) && isRow(last + 1)) last++;
  }
  return { start: lines.startOf(first), end: lines.spanOf(last).end };
}

function isYamlAt(path: string, text: string, offset: number): boolean {
  return !isMarkdown(path) || offset < (findHeader(text)?.bodyStart ?? 0);
}

/** Offered beside a finding's own fixes. `checker` is the file whose check made the finding. */
export function suppressionFixes(library: Library, finding: Finding, checker: string): Fix[] {
  // A manifest takes no comments, but the README that it is held against does.
  const checkedFile = /\.json$/i.test(checker) ? finding.file : checker;
  const { text, problem } = library.files.read(checkedFile);
  if (problem || /\.json$/i.test(checkedFile) || isReadOnly(library, checkedFile)) return [];
  const lineEnd = lineEndOf(text);
  const header = isMarkdown(checkedFile) ? findHeader(text) : undefined;
  const comment = (scope: string, offset: number) => {
    const words = `skillglass-disable-${scope} ${finding.rule}`;
    const isYaml = isYamlAt(checkedFile, text, offset);
    const language = languageOf(checkedFile);
    const sign = language && language !== 'python' ? '//' : '#';
    const indent = isYaml && !language ? '' : (/^[ \t]*/.exec(text.slice(offset, offset + 100))?.[0] ?? '');
    return editFile(checkedFile, {
      span: { start: offset, end: offset },
      text: `${indent}${isYaml ? `${sign} ${words}` : `<!-- ${words} -->`}${lineEnd}`,
    });
  };
  // In the header, where there is one, because most hosts do not show it to the model.
  const inFile = unsafeFix(
    `Disable ${finding.rule} in this ${finding.file === checkedFile ? 'file' : 'skill'}`,
    comment('file', header?.content.start ?? /^#!.*\r?\n/.exec(text)?.[0].length ?? 0),
  );
  const start = finding.file === checkedFile ? unitAround(library, checkedFile, finding.range.start.line).start : -1;
  return start < (header?.content.start ?? 0)
    ? [inFile]
    : [unsafeFix(`Disable ${finding.rule} here`, comment('next', start)), inFile];
}
