import type { Files } from '../core/files.js';
import { shareableFiles } from '../core/library/shareable.js';
import { ancestors, child } from '../core/paths.js';

/**
 * What a skill's folder holds that no copy of the skill has, such as `.env`, and that must outlive its replacement by
 * the files at `incoming`. A folder stands for all that is in it, empty folders included, which Git needs in `.git`.
 */
export function unsharedIn(files: Files, folder: string, incoming: Iterable<string>): string[] {
  const paths = [...shareableFiles(files, child(folder, 'SKILL.md')), ...incoming];
  const replaced = new Set(paths.flatMap((path) => [...ancestors(child(folder, path), folder)]));
  const visit = (prefix: string): string[] =>
    [...(files.list(prefix ? child(folder, prefix) : folder) ?? [])].flatMap(([name, { kind, isLink }]) => {
      const path = prefix ? `${prefix}/${name}` : name;
      if (!replaced.has(child(folder, path))) return path;
      return kind === 'folder' && !isLink ? visit(path) : [];
    });
  return visit('');
}
