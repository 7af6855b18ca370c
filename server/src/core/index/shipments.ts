// Which plugins ship a skill, and why one that lies in a plugin is left behind.

import { ancestors, basename, child, dirname, isInside, relative } from '../base/paths.js';
import { joinWords, quote } from '../base/wording.js';
import type { Host } from '../hosts/host.js';
import { requireHost } from '../hosts/index.js';
import { linkOnTheWay } from '../hosts/plugins/reading.js';
import type { ShippedSkill } from '../hosts/plugins/support.js';
import { skillAround } from '../project/discovery.js';
import { defineQuery, type Library } from '../project/library.js';
import { placeOf } from '../project/places.js';
import {
  declaringFolders,
  type InstalledPlugin,
  installedOn,
  type Plugin,
  pluginHosts,
  pluginsAround,
  pluginsDeclaredIn,
} from '../project/plugins.js';
import { projectOf } from '../project/project.js';
import { isAmongReferences, isMaterial, isRetired, whyScanMisses } from './placement.js';
import { originalOf } from './skills.js';

/** `path` is the one inside the plugin, which for a linked skill is not the skill's own. */
export interface Shipment extends ShippedSkill {
  readonly installed: InstalledPlugin;
}

const shippedFrom = defineQuery((library, key) => {
  const [id = '', top = '', whose] = key.split('\0');
  const host = requireHost(id);
  const byPath = new Map<string, Shipment[]>();
  const folderNames = new Set<string>();
  for (const plugin of pluginsDeclaredIn(library, top)) {
    const installed =
      plugin.hosts.includes(host) === (whose === 'own') ? installedOn(library, host, plugin.key) : undefined;
    for (const skill of installed?.skills ?? []) {
      folderNames.add(basename(dirname(skill.path)));
      const original = linkOnTheWay(library.files, plugin.folder, skill.path) && originalOf(library, skill.path);
      for (const path of original ? [skill.path, original] : [skill.path]) {
        if (installed) byPath.set(path, [...(byPath.get(path) ?? []), { ...skill, installed }]);
      }
    }
  }
  return { byPath, folderNames };
});

/** `own` plugins are meant for the host; `other` ones it reads for want of a manifest of its own. Nearest first. */
export function shipmentsOf(library: Library, host: Host, path: string, whose: 'own' | 'other'): Shipment[] {
  if (!host.plugins) return [];
  const all = declaringFolders(library, dirname(path)).flatMap(
    (top) => shippedFrom(library, `${host.id}\0${top}\0${whose}`).byPath.get(path) ?? [],
  );
  if (all.length < 2) return all;
  const once = new Map(all.map((shipment) => [shipment.installed.plugin.key, shipment]));
  return [...once.values()].sort(
    (a, b) =>
      b.installed.plugin.folder.length - a.installed.plugin.folder.length ||
      Number(b.isNamedDirectly) - Number(a.isNamedDirectly),
  );
}

/** The plugins that ship a skill to one of their own hosts, nearest first. */
export function pluginsShipping(library: Library, path: string): Plugin[] {
  const shipments = pluginHosts.flatMap((host) => shipmentsOf(library, host, path, 'own'));
  return [...new Map(shipments.map(({ installed: { plugin } }) => [plugin.key, plugin])).values()];
}

export interface Stray {
  /** The nearest plugin around the skill that the host reads. */
  readonly installed: InstalledPlugin;
  /** A clause that names no host. */
  readonly why: string;
  /** It lies behind a symlink that the host does not install. */
  readonly isBehindLink: boolean;
  /** What shows that the author meant to ship it. Undefined for a translation, a sample, or a skill kept back. */
  readonly sign: 'plugin-is-empty' | 'in-scanned-folder' | 'sibling-is-shipped' | undefined;
}

/** For a skill that no plugin ships to the host. Undefined when it lies in none that the host reads. */
export function strayOf(library: Library, host: Host, path: string): Stray | undefined {
  const around = pluginsAround(library, dirname(path)).flatMap(({ key }) => installedOn(library, host, key) ?? []);
  const installed = around[0];
  if (!installed) return undefined;
  const { plugin, scan } = installed;
  const sharing = around.filter((other) => other.plugin.folder === plugin.folder);
  const scanned = [...new Set(sharing.flatMap((other) => other.scanned))];
  const root = scanned.findLast((folder) => isInside(folder, path));
  const shown = (folder: string, from = plugin.folder) => quote(`${relative(from, folder)}/`, 200);
  const link = root && scan.dropsLinks ? linkOnTheWay(library.files, plugin.folder, path) : undefined;
  const why = link
    ? `${quote(relative(plugin.folder, link), 200)} is a symlink, which an install does not copy`
    : (root && whyScanMisses(library, scan, root, shown(root), path)) ||
      (scanned.length > 0 && scanned.length <= 3 && sharing.length === 1
        ? `only ${joinWords(scanned.map((folder) => shown(folder, projectOf(library, folder))))} ${scanned.length === 1 ? 'is' : 'are'} scanned`
        : 'no path in "skills" leads to it');
  return {
    installed,
    why,
    isBehindLink: link !== undefined,
    sign: isKeptBack(library, installed, root ?? plugin.folder, path) ? undefined : signOf(sharing, root, path),
  };
}

const KEPT_BACK =
  /(^|\/)([._](?!claude-plugin)[^/]*|docs?|i18n|locales?|translations?|legacy|drafts?|wip|in-progress|vendor|dist|build)\//i;

function isKeptBack(library: Library, { host, plugin }: InstalledPlugin, root: string, path: string): boolean {
  const folder = dirname(path);
  const inRoot = relative(root, path);
  if (placeOf(folder) || KEPT_BACK.test(inRoot) || isRetired(inRoot) || isMaterial(inRoot)) return true;
  if (root === plugin.folder && (isInNestedPackage(library, root, folder) || isForOtherHost(host, inRoot))) return true;
  const outer = folder === plugin.folder ? undefined : skillAround(library, dirname(folder));
  if (outer && isInside(root, dirname(dirname(outer)))) return true;
  if (outer && root !== plugin.folder && isAmongReferences(outer, path)) return true;
  // The skill that is shipped sends the model to this one, as to any other page.
  const isPart = outer && dirname(outer) === root && root !== plugin.folder;
  if (isPart && [inRoot, `\`${basename(folder)}\``].some((name) => library.files.read(outer).text.includes(name)))
    return true;
  // A copy of a skill that is shipped from elsewhere: to this host, or to any if nothing ships the copy.
  const hosts = pluginsShipping(library, path).length > 0 ? [host] : [host, ...plugin.hosts];
  const hasNamesake = ({ id }: Host) =>
    shippedAround(library, id, folder).some(({ folderNames }) => folderNames.has(basename(folder)));
  return hosts.some(hasNamesake) || isMirrorFolder(library, `${host.id}\0${dirname(folder)}`);
}

function shippedAround(library: Library, hostId: string, folder: string) {
  return declaringFolders(library, folder).map((top) => shippedFrom(library, `${hostId}\0${top}\0own`));
}

/** Two groups of skills may share a few plain names by chance. */
const MOST_CHANCE_NAMESAKES = 3;

/** It mostly holds namesakes of skills that are shipped, and so is a mirror for some other host. */
const isMirrorFolder = defineQuery((library, key) => {
  const [id = '', folder = ''] = key.split('\0');
  const shipped = shippedAround(library, id, folder);
  const names = [...(library.files.list(folder)?.keys() ?? [])];
  const copies = names.filter(
    (name) =>
      shipped.some(({ folderNames }) => folderNames.has(name)) &&
      !shipped.some(({ byPath }) => byPath.has(child(folder, `${name}/SKILL.md`))),
  );
  return copies.length > Math.max(MOST_CHANCE_NAMESAKES, names.length / 2);
});

/** As `cursor/skills/setup` is. */
function isForOtherHost(host: Host, inPlugin: string): boolean {
  const [first, ...below] = inPlugin.split('/');
  const names = ({ id }: Host) => [id, id.split('-')[0]].includes(first);
  return below.length > 1 && pluginHosts.some((other) => other !== host && names(other));
}

const PACKAGE_FILES = ['package.json', 'pyproject.toml', 'Cargo.toml', 'go.mod'];

/** Such a package is published by itself, with its skills. */
function isInNestedPackage({ files }: Library, top: string, folder: string): boolean {
  const between = ancestors(folder, top).filter((one) => one !== top && one !== folder);
  return between.some((one) => PACKAGE_FILES.some((name) => files.list(one)?.has(name)));
}

function signOf(sharing: readonly InstalledPlugin[], root: string | undefined, path: string): Stray['sign'] {
  // A manifest that names some of the groups below a folder has chosen among them.
  const hasChosen = (folder: string) =>
    sharing.some(({ scanned }) => scanned.some((other) => isInside(folder, dirname(other))));
  if (root !== undefined && (!hasChosen(root) || dirname(dirname(path)) === root)) return 'in-scanned-folder';
  // Further down it belongs to some other part of the repository.
  const isNear = sharing.every(({ plugin }) => relative(plugin.folder, path).split('/').length <= 4);
  if (isNear && sharing.every(({ skills }) => skills.length === 0)) return 'plugin-is-empty';
  const parent = dirname(dirname(path));
  const hasSibling = sharing.some(({ skills }) => skills.some((skill) => dirname(dirname(skill.path)) === parent));
  return hasSibling ? 'sibling-is-shipped' : undefined;
}

/** Whether a plugin for this host ships the skill, or was meant to. */
export function isMeantForPlugin(library: Library, host: Host, path: string): boolean {
  if (!host.plugins || declaringFolders(library, dirname(path)).length === 0) return false;
  if (shipmentsOf(library, host, path, 'own').length > 0) return true;
  if (!pluginsAround(library, dirname(path))[0]?.hosts.includes(host)) return false;
  return strayOf(library, host, path)?.sign !== undefined;
}
