// The paths that a skill's Markdown files mention, and what they point at.

import { findHeader } from '../documents/header.js';
import { type Link, type Markdown, parseMarkdown } from '../documents/markdown.js';
import {
  isRelativeTarget,
  LEADING_VARIABLE,
  possibleDestinations,
  type WrittenPath,
  writtenPaths,
} from '../documents/written-paths.js';
import type { Files } from '../files.js';
import { basename, child, dirname, resolve } from '../paths.js';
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
    const source = sourceOf(library, page);
    const { links } = markdownAt(library, page);
    const found = links.flatMap(({ kind, destination }) => linkReference(source, kind, destination) ?? []);
    let nextLink = 0;
    for (const written of writtenPaths(source.text, true)) {
      while ((links[nextLink]?.destination.end ?? Infinity) <= written.span.start) nextLink++;
      if ((links[nextLink]?.destination.start ?? Infinity) < written.span.end) continue;
      const reference = mentionReference(source, written);
      if (reference) found.push(reference);
    }
    return found.sort((a, b) => a.span.start - b.span.start);
  },
  { weigh: (references) => 400 * (1 + references.length) },
);

/** What `referencesIn` would find if there were no code and no comments, bare names aside. Undefined if we cannot tell. */
const candidatesIn = defineQuery(
  (library, page): readonly Reference[] | undefined => {
    const source = sourceOf(library, page);
    const found = possibleDestinations(source.text)?.flatMap((span) => linkReference(source, 'link', span) ?? []);
    if (!found) return undefined;
    for (const written of writtenPaths(source.text, false)) {
      const reference = mentionReference(source, written);
      if (reference) found.push(reference);
    }
    return found;
  },
  { weigh: (references) => 400 * (1 + (references?.length ?? 0)) },
);

/**
 * The references that pass a test, without mentions of a bare name. Few pages have any, and the others are never parsed
 * as Markdown. For that, `test` must treat all kinds of link alike.
 */
export function referencesWhere(library: Library, page: string, test: (reference: Reference) => boolean): Reference[] {
  if (candidatesIn(library, page)?.some(test) === false) return [];
  const { text } = library.files.read(page);
  return referencesIn(library, page).filter(
    (reference) => (reference.form !== 'mention' || /^[^ ]*\//.test(textOf(text, reference.span))) && test(reference),
  );
}

export function isLink({ form }: Reference): boolean {
  return form !== 'mention' && form !== 'anchored';
}

interface Source {
  readonly files: Files;
  readonly text: string;
  readonly page: string;
  readonly skillFolder: string;
  /** Where a bare path may start from. */
  readonly bases: readonly [string, ...string[]];
}

function sourceOf(library: Library, page: string): Source {
  const skillFolder = dirname(skillAround(library, dirname(page)) ?? page);
  const bases: Source['bases'] = dirname(page) === skillFolder ? [skillFolder] : [skillFolder, dirname(page)];
  return { files: library.files, text: library.files.read(page).text, page, skillFolder, bases };
}

function linkReference(
  { files, text, page, skillFolder }: Source,
  form: Link['kind'],
  destination: Span,
): Reference | undefined {
  const written = detach(textOf(text, destination));
  if (!isRelativeTarget(written)) return undefined;
  const { start, end } = destination;
  const variable = LEADING_VARIABLE.exec(written)?.[0] ?? '';
  const pathEnd = written.search(/[#?]|$/);
  const hash = written.indexOf('#');
  const anchor =
    hash < 0 ? undefined : { text: decode(written.slice(hash + 1)), span: { start: start + hash + 1, end } };
  // A backslash either escapes a character of Markdown's, or separates folders as on Windows.
  const unescaped = written.slice(variable.length, pathEnd).replace(/\\([_*()[\]&-])/g, '$1');
  const path = decode(unescaped.replaceAll('\\', '/').replaceAll('&amp;', '&'));
  const location =
    path === '' && !variable
      ? { base: dirname(page), target: page, exists: true }
      : locate(files, path, variable ? [skillFolder] : [dirname(page), skillFolder]);
  const span = { start, end: start + pathEnd };
  return { form, span, pathSpan: { start: start + variable.length, end: span.end }, anchor, ...location };
}

/** The folders that the specification suggests, and their singulars, which are as common a slip as a choice. */
const CONVENTIONAL = /^(scripts|references?|assets)$/;

function mentionReference(source: Source, { span, variable, path }: WrittenPath): Reference | undefined {
  const { files, text, skillFolder } = source;
  const form = variable ? 'anchored' : 'mention';
  const at = (end: number, location: Location): Reference => {
    return {
      form,
      span: { start: span.start, end },
      pathSpan: { start: span.start + variable.length, end },
      ...location,
    };
  };
  const bases = variable ? ([skillFolder] as const) : source.bases;
  const first = /^(?:\.\/)?([^/]*)/.exec(path)?.[1] ?? '';
  const isOwn =
    variable !== '' ||
    (path.includes('/') &&
      (first === '..' || CONVENTIONAL.test(first) || files.list(skillFolder)?.get(first)?.kind === 'folder'));
  if (!isOwn && !bases.some((base) => nameIn(files, base, first))) {
    const location = fromAbove(source, path);
    return location && at(span.end, location);
  }
  const location = locate(files, detach(path), bases);
  if (location.exists) return at(span.end, location);
  // In quotes or backticks, a path may go on after a space.
  const rest = /["'`]/.test(text.charAt(span.start - 1))
    ? /^[^"'`\n]+(?=["'`])/.exec(text.slice(span.end, span.end + 200))?.[0]
    : undefined;
  const longer = rest === undefined ? undefined : locate(files, detach(path + rest), bases);
  if (longer?.exists && isOwn) return at(span.end + (rest?.length ?? 0), longer);
  return isOwn ? at(span.end, location) : undefined;
}

/** A file of the skill by its path from a folder above, as in `.claude/skills/pdf/scripts/fill.py`. */
function fromAbove({ files, skillFolder }: Source, path: string): Location | undefined {
  const name = `/${basename(skillFolder)}/`;
  const index = path.indexOf(name);
  const lead = index < 0 ? '' : `/${path.slice(0, index + name.length - 1).replace(/^\.\//, '')}`;
  if (!lead || !skillFolder.endsWith(lead)) return undefined;
  const location = locate(files, detach(path), [skillFolder.slice(0, -lead.length) || '/']);
  return location.exists ? location : undefined;
}

type Location = Pick<Reference, 'base' | 'target' | 'exists'>;

function locate(files: Files, path: string, bases: readonly [string, ...string[]]): Location {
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
      const name = nameIn(files, found, written);
      if (name === undefined) return undefined;
      found = child(found, name);
    }
  }
  return found;
}

function nameIn(files: Files, folder: string, written: string): string | undefined {
  const entries = files.list(folder);
  const isThere = (name: string) => (entries?.get(name)?.kind ?? 'dangling') !== 'dangling';
  if (isThere(written)) return written;
  return /[^\0-\x7f]/.test(written) ? [written.normalize('NFC'), written.normalize('NFD')].find(isThere) : undefined;
}

function decode(written: string): string {
  try {
    return decodeURIComponent(written);
  } catch {
    return written;
  }
}
