// Plugins are copied, nested and rearranged, and leave manifests behind from which nobody installs.
import { entryAt } from '../../base/files.js';
import { child, isInside } from '../../base/paths.js';
import { nodeAt } from '../../documents/yaml-tree.js';
import type { Host } from '../../hosts/host.js';
import type { Library } from '../../project/library.js';
import {
  entriesWithoutFolder,
  type InstalledPlugin,
  installedOn,
  manifestIn,
  marketplaceNameIn,
  marketplacesAround,
  type Plugin,
  pluginHosts,
  pluginsAround,
  pluginsAt,
} from '../../project/plugins.js';
import { projectOf } from '../../project/project.js';

/** Users get a plugin that another marketplace lists from there, and never add the one in its own folder. */
function isListedElsewhere(library: Library, top: string): boolean {
  return pluginsAt(library, top).some(({ entries }) => entries.some((entry) => entry.top !== top));
}

/** It is a copy of one above it, lists only a plugin that users get elsewhere, or was copied in with the contents of one. */
export function isLeftoverMarketplace(library: Library, host: Host, top: string): boolean {
  const [own, ...above] = marketplacesAround(library, host, top);
  if (!own) return false;
  const name = marketplaceNameIn(library, own.file);
  if (above.some(({ file }) => marketplaceNameIn(library, file) === name)) return true;
  const listsOnlyItself = own.entries.every(({ folder = top }) => folder === top);
  return pluginsAround(library, top).some(
    ({ folder }) => (folder !== top || listsOnlyItself) && isListedElsewhere(library, folder),
  );
}

/** No entry lists it, and it lies in a listed plugin that ships it, or has no skills and lies around listed ones. */
export function isLeftoverPlugin(library: Library, host: Host, plugin: Plugin): boolean {
  const { folder, entries, manifests } = plugin;
  if (entries.length > 0) return false;
  const shipsIt = ({ skills }: InstalledPlugin) => skills.some(({ path }) => isInside(folder, path));
  const listedAbove = pluginsAround(library, folder).filter((outer) => outer.entries.length > 0);
  if (listedAbove.flatMap(({ key }) => installedOn(library, host, key) ?? []).some(shipsIt)) return true;
  if (entriesWithoutFolder(library, host, plugin).length > 0) return false;
  const listed = marketplacesAround(library, host, folder).flatMap((marketplace) => marketplace.entries);
  return (
    listed.some((entry) => isInside(folder, entry.folder ?? entry.top)) &&
    !manifests.some(({ root }) => nodeAt(root, 'skills')) &&
    !['skills', 'SKILL.md'].some((name) => entryAt(library.files, child(folder, name)))
  );
}

/** The plugin is passed over by its marketplace, or was copied in with one of its own or with other hosts' manifests. */
export function isLeftoverFile(library: Library, { folder, entries }: Plugin, path: string): boolean {
  if (entries.some(({ file, top }) => file === path && top === folder)) return isListedElsewhere(library, folder);
  const hasMarketplace = (host: Host) =>
    marketplacesAround(library, host, folder).some((one) => one.entries.length > 0);
  if (entries.length === 0) return pluginHosts.some(hasMarketplace);
  if (projectOf(library, folder) === folder) return false;
  const readers = pluginHosts.filter((host) => manifestIn(library, host, folder)?.path === path);
  const isOffered = readers.some((host) =>
    marketplacesAround(library, host, folder).some(({ byFolder }) => byFolder.has(folder)),
  );
  return readers.length > 0 && !isOffered;
}
