// Finds what may be a path in plain text, without parsing it as Markdown.
import type { Span } from '../text.js';

export interface WrittenPath {
  /** With its variable. */
  readonly span: Span;
  /** A variable for the skill's folder, with its slash; or empty. */
  readonly variable: string;
  readonly path: string;
}

/** `${CLAUDE_SKILL_DIR}/`, `$SKILL_DIR/`, `{baseDir}/`, `{{skill_path}}/`, `<skill-dir>/`. */
const VARIABLE = String.raw`(?:\$?\{{1,2}|[$<])(?:[a-z]{1,20}[-_])?(?:skill[-_]?(?:dir|directory|folder|path|root)|baseDir)(?:\}{1,2}|>)?/`;
export const LEADING_VARIABLE = new RegExp(`^${VARIABLE}`, 'i');
const TRAILING_VARIABLE = new RegExp(`${VARIABLE}$`, 'i');

const LONGEST_PATH = 1000;
const LETTER = /[\p{L}\p{N}\p{M}]/u;

function isPathChar(text: string, index: number): boolean {
  const code = text.charCodeAt(index);
  if (code > 127) return LETTER.test(text.charAt(index));
  return (code >= 45 && code <= 57) || code === 95 || ((code | 32) >= 97 && (code | 32) <= 122);
}

/** Relative paths with a slash, and with `includesNames` bare file names too. In file order. */
export function* writtenPaths(text: string, includesNames: boolean): Generator<WrittenPath> {
  // Most words are no paths, so the search starts from the marks that paths have.
  const mark = includesNames ? /\/|\.\w/g : /\//g;
  for (let match = mark.exec(text); match; match = mark.exec(text)) {
    let [start, end] = [match.index, match.index + 1];
    while (isPathChar(text, start - 1)) start--;
    while (isPathChar(text, end)) end++;
    mark.lastIndex = end;
    const found = end - start <= LONGEST_PATH ? pathIn(text, start, end) : undefined;
    if (found) yield found;
  }
}

/** Chinese, Japanese and Korean put no space between a path and the words around it. */
const JOINED_BEFORE = /^[^/]*[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}](?=[\w.-]+\/)/u;
const JOINED_AFTER = /(?<=\.[a-z]{1,5})[^\0-\x7f].*$/;

function pathIn(text: string, from: number, to: number): WrittenPath | undefined {
  let [start, end] = [from, to];
  let variable = '';
  const before = text.charAt(start - 1);
  if (before === '$' || before === '}' || before === '>') {
    const afterSlash = start + text.slice(start, end).indexOf('/') + 1;
    variable = TRAILING_VARIABLE.exec(text.slice(Math.max(0, afterSlash - 50), afterSlash))?.[0] ?? '';
    if (variable) start = afterSlash;
    else if (before !== '>') return undefined;
  }
  if (!variable && (text[start] === '/' || before === '~' || before === '@')) return undefined;
  if (/[^\0-\x7f]/.test(text.slice(start, end))) {
    if (!variable) start += JOINED_BEFORE.exec(text.slice(start, end))?.[0].length ?? 0;
    end -= JOINED_AFTER.exec(text.slice(start, end))?.[0].length ?? 0;
  }
  while (end > start && (text[end - 1] === '.' || text[end - 1] === '-')) end--;
  const path = text.slice(start, end);
  const isPath = variable ? path !== '' : /[./]/.test(path) && /[^./]/.test(path);
  return isPath ? { span: { start: start - variable.length, end }, variable, path } : undefined;
}

const SCHEME = /^[a-z][a-z\d+.-]*:/i;

export function isRelativeTarget(written: string): boolean {
  return written !== '' && !SCHEME.test(written) && !/^[/~]/.test(written);
}

/**
 * Every link destination that a Markdown parser would find, and look-alikes in code besides. Undefined when only the
 * parser can tell where one ends.
 */
export function possibleDestinations(text: string): Span[] | undefined {
  const spans: Span[] = [];
  const attribute = /"([^"\n]*)"|'([^'\n]*)'/y;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a control character ends a destination
  const plain = /\s*([^\x00-\x20\x7f()\\]*)/y;
  for (const { 0: opener, index } of text.matchAll(/\][(:]|(?:src|href)\s{0,8}=\s{0,8}(?=["'])/gi)) {
    if (opener === ']:' && !mayBeDefinition(text, index)) continue;
    const isAttribute = opener[0] !== ']';
    const pattern = isAttribute ? attribute : plain;
    pattern.lastIndex = index + opener.length;
    const match = pattern.exec(text);
    if (!match) continue;
    const written = match[1] ?? match[2] ?? '';
    const end = pattern.lastIndex - Number(isAttribute);
    const isOpen = !isAttribute && (written.startsWith('<') || text[end] === '(' || text[end] === '\\');
    if (written.length > LONGEST_PATH * 10 && !SCHEME.test(written)) return undefined;
    if (isOpen && (written === '' || isRelativeTarget(written))) return undefined;
    if (isRelativeTarget(written)) spans.push({ start: end - written.length, end });
  }
  return spans;
}

/** A definition's label opens its line, after any list or quote marks. */
function mayBeDefinition(text: string, closer: number): boolean {
  const before = text.slice(Math.max(0, closer - 200), closer);
  const opener = before.lastIndexOf('[');
  if (opener < 0) return closer > 200;
  if (before[opener - 1] === '\\') return true;
  const lineStart = Math.max(before.lastIndexOf('\n', opener), before.lastIndexOf('\r', opener)) + 1;
  return !/[^\s>*+\d.)-]/.test(before.slice(lineStart, opener));
}
