import { dirname, relative } from '../../base/paths.js';
import { linkOnTheWay } from '../../hosts/plugins/reading.js';
import { isAmongReferences, isMaterial } from '../../index/placement.js';
import { skillAround } from '../../project/discovery.js';
import type { Library } from '../../project/library.js';
import { pluginsAt } from '../../project/plugins.js';
import { projectOf } from '../../project/project.js';
import { checkedTopOf } from '../skills/samples.js';

/** Its files are checked where they really lie. */
export function isSeenThroughLink(library: Library, path: string): boolean {
  return linkOnTheWay(library.files, projectOf(library, dirname(path)), path) !== undefined;
}

/** A test's input, a skeleton to copy, or what a skill shows of a plugin: nobody installs it, unless an entry lists it. */
export function isSamplePlugin(library: Library, folder: string): boolean {
  const top = checkedTopOf(library, folder);
  if (folder === top) return false;
  if (isSeenThroughLink(library, folder)) return true;
  const inside = `${relative(top, folder)}/`;
  const outer = skillAround(library, dirname(folder));
  const isShown = outer !== undefined && isAmongReferences(outer, `${folder}/x`);
  const looksSo =
    isShown ||
    isMaterial(inside) ||
    inside.includes('/references/') ||
    /(^|[/_.-])(vendors?|examples?|templates?|skeleton|scaffold|fixtures?|testdata)[/_.-]/i.test(inside);
  return looksSo && !pluginsAt(library, folder).some(({ entries }) => entries.some((entry) => entry.top === top));
}
