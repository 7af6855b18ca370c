// Different skills with one name that are loaded together.
import type { Host } from '../hosts/host.js';
import { spec } from '../hosts/spec.js';
import { child, dirname } from '../paths.js';
import { defineQuery, type Library } from './library.js';
import { placeOf } from './places.js';
import { nameOf, rootOf, skillsNamed } from './skills.js';
import { targetHostsOf } from './targets.js';

export interface Collision {
  readonly host: Host;
  /** The namesakes whose text differs from this skill's, in the host's order of loading. */
  readonly rivals: readonly string[];
  /** Undefined when the host keeps them all. */
  readonly winner: string | undefined;
}

/** One for each target host on which the skill has a rival; for a skill with no target host, the specification's. */
export const collisionsOf = defineQuery((library, path): readonly Collision[] => {
  const name = nameOf(library, path);
  const targets = targetHostsOf(library, path);
  return (targets.length > 0 ? targets : [spec]).flatMap((host) => {
    const namesakes = rootsLoadedWith(library, host, path)
      .flatMap((root) => skillsNamed(library, root, name))
      .filter((other) => other === path || !library.files.read(other).problem);
    const rivals = namesakes.filter((other) => other !== path && !isCopy(library, path, other));
    const winner = { first: namesakes[0], last: namesakes.at(-1), both: undefined }[host.collision];
    return rivals.length > 0 ? { host, rivals, winner } : [];
  });
});

/** The skill that takes this one's place on a target host. */
export function shadowOf(library: Library, path: string): string | undefined {
  return collisionsOf(library, path).find(({ winner, rivals }) => winner !== undefined && rivals.includes(winner))
    ?.winner;
}

function rootsLoadedWith(library: Library, host: Host, path: string): string[] {
  const root = rootOf(library, path);
  const place = placeOf(dirname(path));
  const isMerged = place?.root === root && host.discovery.folders.includes(place.name);
  return isMerged ? host.discovery.folders.map((folder) => child(place.base, folder)) : [root];
}

const normalisedText = defineQuery(
  (library, path) =>
    library.files
      .read(path)
      .text.replace(/[ \t\r]+$/gm, '')
      .trimEnd(),
  {
    weigh: (text) => text.length * 2,
  },
);

/** Symlinks to one file and identical copies, however their lines end, are one skill. */
export function isCopy(library: Library, a: string, b: string): boolean {
  return normalisedText(library, a) === normalisedText(library, b);
}
