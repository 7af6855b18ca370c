// Plugins are copied, nested and rearranged, and leave manifests behind from which nobody installs.
import { entryAt } from '../../base/files.js';
import { child, isInside } from '../../base/paths.js';
import { marketplaceTopOf } from '../../documents/plugin-files.js';
import { nodeAt } from '../../documents/yaml-tree.js';
import type { Host } from '../../hosts/host.js';
import type { Library } from '../../project/library.js';
import {
  entriesWithoutFolder,
  installedOn,
  marketplaceNameIn,
  marketplacesAround,
  type Plugin,
  pluginsAround,
  pluginsAt,
} from '../../project/plugins.js';
import { projectOf } from '../../project/project.js';

/** `file` is a marketplace, or else describes `plugin`. */
export function isLeftover(library: Library, host: Host, file: string, plugin?: Plugin): boolean {
  const top = marketplaceTopOf(file);
  if (top !== undefined) return isLeftoverMarketplace(library, host, top);
  return plugin !== undefined && isLeftoverPlugin(library, host, plugin);
}

/** Users get a plugin that another marketplace lists from there, and never add the one in its own folder. */
function isListedElsewhere(library: Library, top: string): boolean {
  return pluginsAt(library, top).some(({ entries }) => entries.some((entry) => entry.top !== top));
}

/** It is a copy of one above it, lists only a plugin that users get elsewhere, or was copied in with the contents of one. */
function isLeftoverMarketplace(library: Library, host: Host, top: string): boolean {
  const [own, ...above] = marketplacesAround(library, host, top);
  if (!own) return false;
  const name = marketplaceNameIn(library, own.file);
  if (above.some(({ file }) => marketplaceNameIn(library, file) === name)) return true;
  const listsOnlyItself = own.entries.every(({ folder = top }) => folder === top);
  return pluginsAround(library, top).some(
    ({ folder }) => (folder !== top || listsOnlyItself) && isListedElsewhere(library, folder),
  );
}

/** The host's marketplace does not list it: it was copied in with its manifests for all hosts, or repeats listed plugins. */
function isLeftoverPlugin(library: Library, host: Host, plugin: Plugin): boolean {
  const { key, folder, entries, manifests } = plugin;
  const listed = marketplacesAround(library, host, folder).flatMap((marketplace) => marketplace.entries);
  if (listed.some((entry) => entry.folder === folder) || entriesWithoutFolder(library, host, plugin).length > 0)
    return false;
  if (entries.length > 0) return folder !== projectOf(library, folder);
  const skillsOf = (one: string) => installedOn(library, host, one)?.skills.map(({ path }) => path) ?? [];
  const listedAbove = pluginsAround(library, folder).filter((outer) => outer.entries.length > 0);
  if (listedAbove.flatMap((outer) => skillsOf(outer.key)).some((skill) => isInside(folder, skill))) return true;
  if (!listed.some((entry) => isInside(folder, entry.folder ?? entry.top))) return false;
  const skills = skillsOf(key);
  if (skills.length > 0)
    return skills.every((skill) => listed.some((one) => one.folder && isInside(one.folder, skill)));
  return (
    !manifests.some(({ root }) => nodeAt(root, 'skills')) &&
    !['skills', 'SKILL.md'].some((name) => entryAt(library.files, child(folder, name)))
  );
}
