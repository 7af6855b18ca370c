import ignore, { type Ignore } from 'ignore';
import { entryAt, type Files } from '../files.js';
import { basename, child, dirname, isInside, relative } from '../paths.js';

/**
 * The files of a skill that may leave the machine, relative to its folder and with the skill file among them. Model
 * reads, `pack`, `export` and `publish` all use this: never `.env` files, `.git`, what a .gitignore at or above them
 * ignores, or a symlink that leaves the skill or leads to any of those.
 */
export function shareableFiles(files: Files, skillPath: string): string[] {
  const top = files.realPath(dirname(skillPath));
  const found = new Map<string, string>();
  const visit = (folder: string, inherited: readonly Patterns[]) => {
    const patterns = [...patternsIn(files, folder), ...inherited];
    for (const [name, { kind, isLink }] of files.list(folder) ?? []) {
      const path = child(folder, name);
      if (isPrivate(name) || isIgnored(patterns, kind === 'folder' ? `${path}/` : path)) continue;
      if (kind === 'folder' && !isLink) visit(path, patterns);
      else if (kind === 'file' || kind === 'folder') found.set(path, files.realPath(path));
    }
  };
  visit(top, patternsAbove(files, top));

  const plain = new Set([...found].filter(([path, real]) => path === real).map(([path]) => path));
  const shared = [...found].flatMap(([path, real]) => {
    if (plain.has(real)) return [path];
    const isLinkedFolder = entryAt(files, path)?.kind === 'folder' && isInside(top, real) && !isInside(real, path);
    return isLinkedFolder
      ? [...plain].filter((file) => isInside(real, file)).map((file) => path + file.slice(real.length))
      : [];
  });
  // Hosts follow a linked SKILL.md, and without it there is no skill; but it must not be a disguise for another file.
  const isMarkdown = /\.md$/i.test(files.realPath(skillPath));
  return [
    ...new Set([...(isMarkdown ? [basename(skillPath)] : []), ...shared.map((path) => relative(top, path))]),
  ].sort();
}

interface Patterns {
  readonly folder: string;
  readonly matcher: Ignore;
}

function isPrivate(name: string): boolean {
  return /^(\.git|\.env|\.env\..*|\.envrc|.*\.env)$/i.test(name);
}

function patternsIn(files: Files, folder: string, name = '.gitignore'): Patterns[] {
  const { text } = files.read(child(folder, name));
  return text ? [{ folder, matcher: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) }] : [];
}

/** Patterns of the enclosing work tree. One file's patterns are left out if they ignore the whole skill. */
function patternsAbove(files: Files, top: string): Patterns[] {
  const patterns: Patterns[] = [];
  for (let folder = top; ; folder = dirname(folder)) {
    if (folder !== top) patterns.push(...patternsIn(files, folder));
    if (files.list(folder)?.has('.git')) {
      patterns.push(...patternsIn(files, folder, '.git/info/exclude'));
      break;
    }
    if (dirname(folder) === folder) break;
  }
  return patterns.map((found) => (isIgnored([found], child(top, 'SKILL.md')) ? unanchored(files, found, top) : found));
}

/** A skill in an ignored folder is still shared, but `*.pem` in the same .gitignore still keeps a key back. */
function unanchored(files: Files, { folder }: Patterns, top: string): Patterns {
  const lines = files.read(child(folder, '.gitignore')).text.split(/\r?\n/);
  const byName = lines.filter(
    (line) => !/\/./.test(line) && !ignore({ ignorecase: false }).add(line).ignores('SKILL.md'),
  );
  return { folder: top, matcher: ignore({ ignorecase: false, allowRelativePaths: true }).add(byName) };
}

function isIgnored(nearestFirst: readonly Patterns[], path: string): boolean {
  for (const { folder, matcher } of nearestFirst) {
    const { ignored, unignored } = matcher.test(path.slice(child(folder, '').length));
    if (ignored || unignored) return ignored;
  }
  return false;
}
