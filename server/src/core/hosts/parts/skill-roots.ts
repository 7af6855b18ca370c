import { ancestors, basename, dirname } from '../../paths.js';
import type { LoadedSkill } from '../host.js';

/** The folder that a host would scan to find the skill: the nearest one called `skills`, else the skill's parent. */
export function scannedFolderOf({ file }: LoadedSkill): string {
  const parent = dirname(file.folder);
  return [...ancestors(parent)].find((folder) => basename(folder) === 'skills') ?? parent;
}

/** Roots keep their order of loading; the skills of each are sorted by `compare`. */
export function sortedWithinRoots(
  skills: readonly LoadedSkill[],
  compare: (a: LoadedSkill, b: LoadedSkill) => number,
): LoadedSkill[] {
  const roots = new Map<string, LoadedSkill[]>();
  for (const skill of skills) {
    const root = scannedFolderOf(skill);
    if (!roots.get(root)?.push(skill)) roots.set(root, [skill]);
  }
  return [...roots.values()].flatMap((members) => members.sort(compare));
}
