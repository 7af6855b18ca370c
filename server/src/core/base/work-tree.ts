import type { Files } from './files.js';
import { child, isInside, relative, resolve } from './paths.js';

/** In a submodule or linked work tree, `.git` is a file that says where Git's folder is. */
function gitFolderOf(files: Files, top: string): string {
  return resolve(top, /^gitdir: (.+)/.exec(files.read(child(top, '.git')).text)?.[1]?.trim() ?? '.git');
}

/** What all work trees of a repository have in common. */
export function sharedGitFolderOf(files: Files, top: string): string {
  return gitFolderOf(files, top).replace(/\/worktrees\/[^/]+$/, '');
}

/** The text of a work tree's `info/exclude`. */
export function localExcludes(files: Files, top: string): string {
  return files.read(child(sharedGitFolderOf(files, top), 'info/exclude')).text;
}

/** Git's index holds each path as plain text, up to a zero byte. A compressed or very large index gives false. */
export function isKnownToBeTracked(files: Files, top: string, file: string): boolean {
  return files.read(child(gitFolderOf(files, top), 'index')).text.includes(`${relative(top, file)}\0`);
}

export function submodulesIn(files: Files, top: string): string[] {
  if (!files.list(top)?.has('.gitmodules')) return [];
  const paths = files.read(child(top, '.gitmodules')).text.matchAll(/^[ \t]*path[ \t]*=[ \t]*"?(.*[^\s"])/gm);
  return [...paths].map(([, path = '']) => resolve(top, path));
}

/** The path is, or would lie in, a submodule that is not checked out. */
export function isInAbsentSubmodule(files: Files, top: string, path: string): boolean {
  return submodulesIn(files, top).some((folder) => isInside(folder, path) && !files.list(folder)?.size);
}
