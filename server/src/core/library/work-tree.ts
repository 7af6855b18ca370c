import type { Files } from '../files.js';
import { child, resolve } from '../paths.js';

/** The text of a work tree's `info/exclude`. In a submodule or linked work tree, `.git` is a file that says where Git's folder is. */
export function localExcludes(files: Files, top: string): string {
  const pointer = /^gitdir: (.+)/.exec(files.read(child(top, '.git')).text)?.[1];
  const folder = resolve(top, pointer?.trim().replace(/\/worktrees\/[^/]+$/, '') ?? '.git');
  return files.read(child(folder, 'info/exclude')).text;
}
