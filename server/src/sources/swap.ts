// Replacing folders whole or not at all.
import { lstatSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Tree } from './store.js';
import { writeTree } from './tree.js';

export interface Swap {
  readonly folder: string;
  /** Undefined removes the folder. */
  readonly files: Tree | undefined;
  /** Paths in the old folder that move to the new one. */
  readonly kept?: readonly string[];
}

/** All is written beside its place first, so that only renames remain, and those are undone if one fails. */
export function swapFolders(parent: string, swaps: readonly Swap[]): void {
  mkdirSync(parent, { recursive: true });
  const stage = mkdtempSync(join(parent, '.skillglass-'));
  const done: [from: string, to: string][] = [];
  const move = (from: string, to: string) => {
    renameSync(from, to);
    done.push([from, to]);
  };
  try {
    for (const [index, { files }] of swaps.entries()) if (files) writeTree(join(stage, `new-${index}`), files);
    for (const [index, { folder, files, kept = [] }] of swaps.entries()) {
      const fresh = join(stage, `new-${index}`);
      for (const path of kept) {
        mkdirSync(join(fresh, path, '..'), { recursive: true });
        move(join(folder, path), join(fresh, path));
      }
      if (lstatSync(folder, { throwIfNoEntry: false })) move(folder, join(stage, `old-${index}`));
      if (files) move(fresh, folder);
    }
  } catch (error) {
    // If this fails too, the stage stays, and with it the old files.
    for (const [from, to] of done.reverse()) renameSync(to, from);
    rmSync(stage, { recursive: true, force: true });
    throw error;
  }
  rmSync(stage, { recursive: true, force: true });
}
