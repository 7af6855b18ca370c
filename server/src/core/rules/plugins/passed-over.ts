// Most plugins that their marketplace does not list were given up or have moved, and nobody installs them.
import { groupBy } from '../../base/groups.js';
import { child, dirname, isInside, relative } from '../../base/paths.js';
import type { Host } from '../../hosts/host.js';
import { isRetired } from '../../index/placement.js';
import { pluginsShipping } from '../../index/shipments.js';
import { skillAround } from '../../project/discovery.js';
import { defineQuery, type Library } from '../../project/library.js';
import {
  entriesWithoutFolder,
  manifestIn,
  marketplaceNameIn,
  marketplacesAround,
  type Plugin,
  pluginHosts,
  pluginsAround,
  pluginWithKey,
  readmeIn,
} from '../../project/plugins.js';
import { checkedTopOf } from '../skills/samples.js';

export function passedOverPluginAround(library: Library, path: string): Plugin | undefined {
  const [plugin] = pluginsAround(library, dirname(path));
  if (!plugin || !isPassedOver(library, plugin.key)) return undefined;
  const skill = skillAround(library, dirname(path));
  return skill && pluginsShipping(library, skill).some(({ entries }) => entries.length > 0) ? undefined : plugin;
}

const isPassedOver = defineQuery((library, key): boolean => {
  const plugin = pluginWithKey(library, key);
  if (!plugin || plugin.entries.length > 0) return false;
  const { name, folder, hosts } = plugin;
  const checked = checkedTopOf(library, folder);
  if (isRetired(`${relative(checked, folder)}/`)) return true;
  if (hasOwnInstaller(library, folder)) return false;
  return hosts.every((host) => {
    if (entriesWithoutFolder(library, host, plugin).length > 0) return false;
    const above = marketplacesAround(library, host, folder).find(
      ({ top, entries }) => top !== folder && isInside(checked, top) && entries.length > 0,
    );
    // What the README says of that name is about the listed plugin, of which this is a copy.
    if (above?.entries.some((entry) => entry.name === name)) return true;
    return above && !readmeWords(library, above.top).has(name) && !isForgotten(library, host, plugin, above);
  });
});

export function hasOwnInstaller({ files }: Library, folder: string): boolean {
  return [...(files.list(folder)?.keys() ?? [])].some((name) => /^install\.(sh|ps1|py|[cm]?js)$/.test(name));
}

/** Each with whether it follows "install", and the marketplace after its `@`. */
const readmeWords = defineQuery((library, folder) =>
  groupBy([...readmeIn(library, folder).matchAll(/(install )?([\w-]+)(?:@([\w-]+))?/g)], ([, , word]) => word),
);

function isReadByListingHost(library: Library, host: Host, folder: string): boolean {
  return pluginHosts.some(
    (other) =>
      manifestIn(library, other, folder) === manifestIn(library, host, folder) &&
      marketplacesAround(library, other, folder).some(({ isOwn, byFolder }) => isOwn && byFolder.has(folder)),
  );
}

/** There is a sign that it was meant to be listed. */
export function isForgotten(
  library: Library,
  host: Host,
  { name, folder, entries }: Plugin,
  { file, top, byFolder }: { file: string; top: string; byFolder: ReadonlyMap<string | undefined, unknown> },
): boolean {
  // A manifest that the listing host does not read was written for this one.
  if (entries.length > 0) return !isReadByListingHost(library, host, folder);
  const installs = [top, folder]
    .flatMap((one) => readmeWords(library, one).get(name) ?? [])
    .filter(([, verb, , from]) => verb || from);
  const ownName = marketplaceNameIn(library, file);
  if (installs.length > 0) return installs.every(([, , , from = ownName]) => from === ownName);
  const namesIn = (one: string) => [...(library.files.list(one)?.keys() ?? [])];
  const holdsOnlyManifests = namesIn(folder).every((one) => one.endsWith('-plugin'));
  if (readmeIn(library, top) !== '' || holdsOnlyManifests) return false;
  const siblings = namesIn(dirname(folder)).map((one) => child(dirname(folder), one));
  return siblings.every((one) => one === folder || byFolder.has(one) || !manifestIn(library, host, one));
}
