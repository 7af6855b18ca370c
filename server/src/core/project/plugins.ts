// Plugins: the folders that a manifest or a marketplace's entry makes installable, and what each host finds in them.

import { isFile } from '../base/files.js';
import { groupBy } from '../base/groups.js';
import { basename, byCodeUnit, child, dirname, isInside } from '../base/paths.js';
import type { Span } from '../base/text.js';
import { parseJson } from '../documents/json.js';
import { AGENT_PLUGIN, isAgentPlugin, isMarketplace, manifestOwnerOf } from '../documents/plugin-files.js';
import { nodeAt, type YamlNode } from '../documents/yaml-tree.js';
import type { Host } from '../hosts/host.js';
import { hosts, requireHost } from '../hosts/index.js';
import { type Declaration, declarationOf, linkOnTheWay, refusalAmong, textAt } from '../hosts/plugins/reading.js';
import type {
  Manifest,
  MarketplaceEntry,
  PluginContents,
  PluginFault,
  PluginSupport,
} from '../hosts/plugins/support.js';
import { foundUnder } from './discovery.js';
import { defineQuery, type Library, type LibraryQuery } from './library.js';
import { projectOf } from './project.js';

export interface Plugin {
  /** Its folder, with the entry's name where several entries share that. */
  readonly key: string;
  readonly name: string;
  readonly folder: string;
  readonly description: string;
  /** Its name in its first manifest, else in its first entry. */
  readonly declaredAt: { readonly file: string; readonly span?: Span };
  /** Those for which it has a manifest or an entry of their own. */
  readonly hosts: readonly Host[];
  readonly manifests: readonly Manifest[];
  readonly entries: readonly MarketplaceEntry[];
}

/** A plugin as one host installs it. */
export interface InstalledPlugin extends PluginContents {
  readonly plugin: Plugin;
  readonly host: Host;
  /** The first fault that stops it, be that in its marketplace, its entry or itself. */
  readonly refusal: PluginFault | undefined;
  /** The value of `skills` in the manifest that the host reads, else in its entry. */
  readonly skillList: { readonly file: string; readonly node: YamlNode } | undefined;
}

export const pluginHosts: readonly Host[] = hosts.filter((host) => host.plugins);

const OWN_FILES = [...new Set([AGENT_PLUGIN, ...pluginHosts.flatMap((host) => host.plugins?.impliedBy ?? [])])];
const FIRST_STEPS = OWN_FILES.map((file) => file.split('/')[0] ?? '');

export const manifestAt = defineQuery((library, path): Manifest => {
  const { text, hasBom } = library.files.read(path);
  return { path, hasBom, ...parseJson(text) };
});

/** Relative to the folder: the manifests and marketplaces that it holds, of those that are some host's own. */
function ownFilesIn(library: Library, folder: string): string[] {
  const entries = library.files.list(folder);
  return OWN_FILES.filter((file, index) => {
    if (!entries?.has(FIRST_STEPS[index] ?? '') || !holds(library, folder, file)) return false;
    const manifest = manifestAt(library, child(folder, file));
    // Many programs have a plugin.json, and an empty file says nothing yet.
    return file === AGENT_PLUGIN ? isAgentPlugin(manifest) : !isEmpty(manifest);
  });
}

export function isEmpty({ root, errors }: Manifest): boolean {
  return root === undefined && errors.length === 0;
}

function holds({ files }: Library, folder: string, file: string): boolean {
  return files.list(folder)?.has(file.split('/')[0] ?? '') === true && isFile(files, child(folder, file));
}

const NOWHERE: readonly string[] = [];

/** The folders at or above this one that hold a manifest or marketplace, nearest first. */
export const declaringFolders: LibraryQuery<readonly string[]> = defineQuery((library, folder) => {
  const isTop = projectOf(library, folder) === folder || dirname(folder) === folder;
  const above = isTop ? NOWHERE : declaringFolders(library, dirname(folder));
  return ownFilesIn(library, folder).length > 0 ? [folder, ...above] : above;
});

const marketplaces = defineQuery((library, key) => {
  const [id = '', top = ''] = key.split('\0');
  const support = requireHost(id).plugins;
  const name = support?.marketplaces.find((file) => holds(library, top, file));
  if (!support?.readMarketplace || name === undefined) return undefined;
  const file = child(top, name);
  const { faults, entries } = support.readMarketplace(manifestAt(library, file), top, library.files);
  return {
    file,
    top,
    isOwn: support.impliedBy.includes(name) && !isKeptForOthers(library, support, top, entries),
    faults,
    entries,
    byFolder: groupBy(entries, ({ folder }) => folder),
  };
});

/** It lies beside another host's, no plugin has a manifest for this host, and the README never speaks of it. */
function isKeptForOthers(
  library: Library,
  { offeredBy, impliedBy, manifests }: PluginSupport,
  top: string,
  entries: readonly MarketplaceEntry[],
): boolean {
  if (!offeredBy || !ownFilesIn(library, top).some((file) => isMarketplace(file) && !impliedBy.includes(file)))
    return false;
  if (entries.some(({ folder }) => folder && manifests.some((file) => holds(library, folder, file)))) return false;
  const readme = readmeIn(library, top);
  return readme !== '' && !offeredBy.test(readme);
}

export function readmeFileIn({ files }: Library, folder: string): string {
  return child(folder, ['Readme.md', 'readme.md'].find((name) => files.list(folder)?.has(name)) ?? 'README.md');
}

export function readmeIn(library: Library, folder: string): string {
  return library.files.read(readmeFileIn(library, folder)).text;
}

/** The marketplace that the host reads in a folder. */
export function marketplaceOn(library: Library, host: Host, top: string) {
  return marketplaces(library, `${host.id}\0${top}`);
}

/** Those that the host reads in a folder and above it, nearest first. */
export function marketplacesAround(library: Library, host: Host, folder: string) {
  return declaringFolders(library, folder).flatMap((top) => marketplaceOn(library, host, top) ?? []);
}

/** As users write it after the `@`. */
export function marketplaceNameIn(library: Library, file: string): string | undefined {
  return textAt(manifestAt(library, file).root, 'name')?.text;
}

/** The nearest marketplace of the host that lists the folder, with its entries for it. */
function entriesFor(library: Library, host: Host, folder: string) {
  const listing = marketplacesAround(library, host, folder).flatMap((marketplace) => {
    const entries = marketplace.byFolder.get(folder);
    return entries ? { marketplace, entries } : [];
  });
  // A plugin that was copied into a marketplace brings its own along, and users add the outer one.
  const isCopiedIn = listing[0]?.marketplace.top === folder && listing.every(({ entries }) => entries.length === 1);
  return (isCopiedIn && listing[1]) || listing[0];
}

function hostsOwning(file: string): Host[] {
  return pluginHosts.filter(({ plugins }) =>
    file === AGENT_PLUGIN ? plugins?.readsAgentPlugins : plugins?.impliedBy.includes(file),
  );
}

/** Those of whose own marketplaces the folder holds one. */
function marketHostsAt(library: Library, top: string): Host[] {
  return ownFilesIn(library, top).filter(isMarketplace).flatMap(hostsOwning);
}

const ownEntriesByFolder = defineQuery((library, top) => {
  const listed = marketHostsAt(library, top).flatMap((host) => {
    const marketplace = marketplaceOn(library, host, top);
    return marketplace?.isOwn ? marketplace.entries.map((entry) => ({ host, entry })) : [];
  });
  return groupBy(listed, ({ entry }) => entry.folder);
});

/** The plugins whose folder this is: one, unless a marketplace lists the folder under several names. */
export const pluginsAt = defineQuery((library, folder): readonly Plugin[] => {
  const files = ownFilesIn(library, folder).filter((file) => !isMarketplace(file));
  const manifests = files.map((file) => manifestAt(library, child(folder, file)));
  const listed = declaringFolders(library, folder).flatMap((top) => ownEntriesByFolder(library, top).get(folder) ?? []);
  const isShared = [...groupBy(listed, ({ entry }) => entry.file).values()].some(
    (same) => new Set(same.map(({ entry }) => entry.name)).size > 1,
  );
  const groups = isShared ? [...groupBy(listed, ({ entry }) => entry.name).values()] : [listed];
  if (manifests.length + listed.length === 0) return [];
  return groups.map((group) => {
    const entries = group.map(({ entry }) => entry);
    const own = manifests.map(({ path, root }) => ({ file: path, node: root }));
    const declarations = isShared ? [...entries, ...own] : [...own, ...entries];
    const named = declarations.find(({ node }) => textAt(node, 'name')?.text) ?? declarations[0];
    const name = textAt(named?.node, 'name');
    const meantFor = [...files.flatMap(hostsOwning), ...group.map(({ host }) => host)];
    return {
      key: `${folder}\0${isShared ? entries[0]?.name : ''}`,
      name: name?.text || basename(folder),
      folder,
      description: declarations.flatMap(({ node }) => textAt(node, 'description')?.text ?? [])[0] ?? '',
      declaredAt: { file: named?.file ?? folder, span: name?.span },
      hosts: pluginHosts.filter((host) => meantFor.includes(host)),
      manifests,
      entries,
    };
  });
});

/** Its manifests, then its entries. */
export function declarationsOf({ manifests, entries }: Plugin): Declaration[] {
  return [...manifests.map(({ path, root }) => ({ file: path, node: root })), ...entries];
}

export function pluginWithKey(library: Library, key: string): Plugin | undefined {
  return pluginsAt(library, key.slice(0, key.indexOf('\0'))).find((plugin) => plugin.key === key);
}

/** The folder's own plugins, and those that its marketplaces list. */
export function pluginsDeclaredIn(library: Library, folder: string): Plugin[] {
  const folders = new Set([folder, ...ownEntriesByFolder(library, folder).keys()]);
  return [...folders].flatMap((one) => (one === undefined ? [] : pluginsAt(library, one)));
}

/** The plugins that a folder lies in, nearest first. */
export const pluginsAround: LibraryQuery<readonly Plugin[]> = defineQuery((library, folder) => {
  const top = declaringFolders(library, folder).at(-1);
  if (top === undefined) return [];
  return [...pluginsAt(library, folder), ...(top === folder ? [] : pluginsAround(library, dirname(folder)))];
});

/** Every plugin at or below a folder, in path order. */
export function pluginsUnder(library: Library, folder: string): Plugin[] {
  const owners = foundUnder(library, folder)
    .others.flatMap((file) => manifestOwnerOf(file) ?? [])
    .filter((owner) => !linkOnTheWay(library.files, folder, owner));
  const declaring = new Set([...declaringFolders(library, folder), ...owners]);
  const plugins = [...declaring].flatMap((owner) => pluginsDeclaredIn(library, owner));
  const inside = new Map(
    plugins.filter((plugin) => isInside(folder, plugin.folder)).map((plugin) => [plugin.key, plugin]),
  );
  return [...inside.values()].sort((a, b) => byCodeUnit(a.folder, b.folder));
}

export function allPlugins(library: Library): Plugin[] {
  const plugins = library.openedFolders.flatMap((folder) => [
    ...pluginsAround(library, folder),
    ...pluginsUnder(library, folder),
  ]);
  return [...new Map(plugins.map((plugin) => [plugin.key, plugin])).values()];
}

/** By its own name, or by that of an entry. */
export function isPluginNamed({ name, entries }: Plugin, wanted: string): boolean {
  return name === wanted || entries.some((entry) => entry.name === wanted);
}

/** The manifest that the host reads in a folder. */
export function manifestIn(library: Library, { plugins }: Host, folder: string): Manifest | undefined {
  const isPortable = plugins?.readsAgentPlugins && ownFilesIn(library, folder).includes(AGENT_PLUGIN);
  const name = isPortable ? AGENT_PLUGIN : plugins?.manifests.find((file) => holds(library, folder, file));
  return name === undefined ? undefined : manifestAt(library, child(folder, name));
}

export function readPlugin(
  library: Library,
  host: Host,
  folder: string,
  entry?: MarketplaceEntry,
): PluginContents | undefined {
  const readManifest = (path: string) => manifestAt(library, path);
  const manifest = manifestIn(library, host, folder);
  return host.plugins?.install({ folder, manifest, entry, files: library.files, readManifest });
}

/** Those that have the plugin's name and no folder: they fetch it from elsewhere, or misspell its path. */
export function entriesWithoutFolder(library: Library, host: Host, { folder, name }: Plugin): MarketplaceEntry[] {
  return marketplacesAround(library, host, folder)
    .flatMap(({ entries }) => entries)
    .filter((entry) => entry.name === name && entry.folder === undefined);
}

/** What is wrong with the entry that was meant for the plugin, or with a marketplace whose entries cannot be read. */
function astrayFaults(library: Library, host: Host, plugin: Plugin): PluginFault[] {
  const astray = entriesWithoutFolder(library, host, plugin);
  const ofMarketplaces = marketplacesAround(library, host, plugin.folder).flatMap(({ file, isOwn, faults }) => {
    const isUnread = isOwn && nodeAt(manifestAt(library, file).root, 'plugins')?.kind !== 'list';
    return isUnread || astray.some((entry) => entry.file === file) ? faults : [];
  });
  return [...ofMarketplaces, ...astray.flatMap(({ faults }) => faults)];
}

const installed = defineQuery((library, key): InstalledPlugin | undefined => {
  const id = key.slice(0, key.indexOf('\0'));
  const [host, plugin] = [requireHost(id), pluginWithKey(library, key.slice(id.length + 1))];
  if (!plugin) return undefined;
  const { folder } = plugin;
  const listed = entriesFor(library, host, folder);
  const entry = plugin.key.endsWith('\0')
    ? listed?.entries[0]
    : listed?.entries.find(({ name }) => name === plugin.name);
  const manifest = manifestIn(library, host, folder);
  const contents = manifest || entry ? readPlugin(library, host, folder, entry) : undefined;
  if (!contents) return undefined;
  const ofListing = entry
    ? [...(listed?.marketplace.faults ?? []), ...entry.faults]
    : astrayFaults(library, host, plugin);
  const faults = [...ofListing, ...contents.faults];
  const [skillList] = [declarationOf(manifest), entry].flatMap((declaration) => {
    const node = nodeAt(declaration?.node, 'skills');
    return declaration && node ? { file: declaration.file, node } : [];
  });
  return {
    ...contents,
    plugin,
    host,
    skillList,
    refusal: refusalAmong(faults),
  };
});

/** Undefined when the host reads none of the plugin's manifests or entries. */
export function installedOn(library: Library, host: Host, pluginKey: string): InstalledPlugin | undefined {
  return host.plugins && installed(library, `${host.id}\0${pluginKey}`);
}

/** The skill files that the plugin ships to the host; for one that does not read it, to any of its own hosts. */
export function skillsOfPlugin(library: Library, { key, hosts: own }: Plugin, host?: Host): string[] {
  const asked = host && installedOn(library, host, key) ? [host] : own;
  const shipped = asked.flatMap((one) => installedOn(library, one, key)?.skills ?? []);
  return [...new Set(shipped.map(({ path }) => path))];
}
