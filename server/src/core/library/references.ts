// The paths that a skill's Markdown files mention, and what they point at.

import { findHeader } from '../documents/header.js';
import { type Link, type Markdown, parseMarkdown } from '../documents/markdown.js';
import { entryAt, type Files } from '../files.js';
import { child, dirname, isInside, resolve } from '../paths.js';
import { detach, type Span, textOf } from '../text.js';
import { resourcesOf, skillAround } from './discovery.js';
import { defineQuery, type Library } from './library.js';

export interface Reference {
  /** `anchored` follows a variable for the skill's folder; `mention` is a bare path in prose, code or a fence. */
  readonly form: Link['kind'] | 'anchored' | 'mention';
  /** The whole path as written, with its variable but without `#anchor`. Empty in a link to an anchor of the same page. */
  readonly span: Span;
  /** The part that is relative to `base`, which is what a move rewrites. */
  readonly pathSpan: Span;
  readonly base: string;
  /** Absolute. When the file exists, this is spelled as on the disk. */
  readonly target: string;
  readonly exists: boolean;
  /** Decoded and without `#`; the span is as written. */
  readonly anchor?: { readonly text: string; readonly span: Span };
}

export function isMarkdown(path: string): boolean {
  return /\.(md|markdown)$/i.test(path);
}

/** The skill file, then the skill's other Markdown files. */
export function pagesOf(library: Library, skillPath: string): string[] {
  return [
    skillPath,
    ...resourcesOf(library, skillPath)
      .filter(isMarkdown)
      .map((path) => child(dirname(skillPath), path)),
  ];
}

export const markdownAt = defineQuery(
  (library, path): Markdown => {
    const { text } = library.files.read(path);
    const header = findHeader(text);
    return parseMarkdown(text, header?.closer ? header.bodyStart : 0);
  },
  {
    weigh: ({ headings, links, regions, blocks }) =>
      100 * (1 + headings.length * 4 + links.length + regions.length + blocks.length),
  },
);

/** Every link with a relative target, every anchored path, and the mentions that exist or look like the skill's own. In file order. */
export const referencesIn = defineQuery(
  (library, page): readonly Reference[] => {
    const { files } = library;
    const { text } = files.read(page);
    const { links } = markdownAt(library, page);
    const skillFolder = dirname(skillAround(library, dirname(page)) ?? page);
    const found = links.flatMap((link) => linkReference(files, text, link, page, skillFolder) ?? []);
    let nextLink = 0;
    for (const match of text.matchAll(PATH)) {
      while ((links[nextLink]?.destination.end ?? Infinity) <= match.index) nextLink++;
      if ((links[nextLink]?.destination.start ?? Infinity) < match.index + match[0].length) continue;
      const reference = mentionReference(files, match, page, skillFolder);
      if (reference) found.push(reference);
    }
    return found.sort((a, b) => a.span.start - b.span.start);
  },
  { weigh: (references) => 400 * (1 + references.length) },
);

/** The references, in the given skills, to a file or to anything in a folder. */
export function referencesTo(
  library: Library,
  target: string,
  skills: readonly string[],
): { page: string; reference: Reference }[] {
  return skills
    .flatMap((skill) => pagesOf(library, skill))
    .flatMap((page) =>
      referencesIn(library, page)
        .filter((reference) => isInside(target, reference.target))
        .map((reference) => ({ page, reference })),
    );
}

const SKILL_FOLDER = String.raw`(?:\$?\{{1,2}|[$<])(?:\w+_)?(?:skill[-_]?(?:dir|directory|path|root)|baseDir)(?:\}{1,2}|>)?`;
const ANCHORED = new RegExp(`^${SKILL_FOLDER}/`, 'i');
const PATH = new RegExp(
  String.raw`(?<![\p{L}\p{N}\p{M}_./~$}>@-])(${SKILL_FOLDER}/)?([\p{L}\p{N}\p{M}_./-]*[\p{L}\p{N}\p{M}_/])`,
  'giu',
);
const CONVENTIONAL = /^(\.\/)?(scripts|references|assets)\/./;

function linkReference(
  files: Files,
  text: string,
  link: Link,
  page: string,
  skillFolder: string,
): Reference | undefined {
  const written = detach(textOf(text, link.destination));
  if (written === '' || /^([a-z][a-z\d+.-]*:|\/|~)/i.test(written)) return undefined;
  const { start, end } = link.destination;
  const variable = ANCHORED.exec(written)?.[0] ?? '';
  const pathEnd = written.search(/[#?]|$/);
  const hash = written.indexOf('#');
  const anchor =
    hash < 0 ? undefined : { text: decode(written.slice(hash + 1)), span: { start: start + hash + 1, end } };
  const path = decode(written.slice(variable.length, pathEnd));
  const location =
    path === '' && !variable
      ? { base: dirname(page), target: page, exists: true }
      : locate(files, path, variable ? [skillFolder] : [dirname(page), skillFolder]);
  const span = { start, end: start + pathEnd };
  return { form: link.kind, span, pathSpan: { start: start + variable.length, end: span.end }, anchor, ...location };
}

function mentionReference(
  files: Files,
  match: RegExpExecArray,
  page: string,
  skillFolder: string,
): Reference | undefined {
  const [written, variable = '', path = ''] = match;
  if (!variable && (!/[./]/.test(path) || path.startsWith('/') || !/[^./]/.test(path))) return undefined;
  const location = locate(files, detach(path), variable ? [skillFolder] : [skillFolder, dirname(page)]);
  const hasOwnFolder =
    path.includes('/') && entryAt(files, resolve(skillFolder, path.slice(0, path.indexOf('/', 2))))?.kind === 'folder';
  if (!variable && !location.exists && !hasOwnFolder && !CONVENTIONAL.test(path)) return undefined;
  const span = { start: match.index, end: match.index + written.length };
  return {
    form: variable ? 'anchored' : 'mention',
    span,
    pathSpan: { start: span.start + variable.length, end: span.end },
    ...location,
  };
}

function locate(
  files: Files,
  path: string,
  bases: readonly [string, ...string[]],
): Pick<Reference, 'base' | 'target' | 'exists'> {
  for (const base of bases) {
    const target = findOnDisk(files, base, path);
    if (target) return { base, target, exists: true };
  }
  return { base: bases[0], target: resolve(bases[0], path), exists: false };
}

/** Letter case counts; composed and decomposed accents are one, since macOS and Git convert between them. */
export function findOnDisk(files: Files, base: string, path: string): string | undefined {
  let found = base;
  for (const written of path.split('/')) {
    if (written === '..') found = dirname(found);
    else if (written !== '' && written !== '.') {
      const entries = files.list(found);
      const name = entries?.has(written)
        ? written
        : [written.normalize('NFC'), written.normalize('NFD')].find((form) => entries?.has(form));
      if (name === undefined || entries?.get(name)?.kind === 'dangling') return undefined;
      found = child(found, name);
    }
  }
  return found;
}

function decode(written: string): string {
  try {
    return decodeURIComponent(written);
  } catch {
    return written;
  }
}
