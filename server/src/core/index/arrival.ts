// How a skill reaches a host, judged by where it lies, and which skills are installed together with it.

import { groupBy } from '../base/groups.js';
import { ancestors, basename, child, dirname, isInside, relative } from '../base/paths.js';
import { joinWords, quote } from '../base/wording.js';
import type { Host, SkillFile } from '../hosts/host.js';
import { optionsFor, requireHost } from '../hosts/index.js';
import type { LocatedReason } from '../hosts/verdict.js';
import { foundUnder } from '../project/discovery.js';
import { embeddingOf } from '../project/embedded.js';
import { defineFact, defineQuery, type Library } from '../project/library.js';
import { type Place, placeOf } from '../project/places.js';
import { installedOn, pluginWithKey } from '../project/plugins.js';
import { isGitTop, projectOf } from '../project/project.js';
import { linksTo } from './links.js';
import { arrivalOnMachine, arrivalsOn } from './machine-arrival.js';
import { loadsByChoice } from './merging.js';
import { isMaterial, outerSkillOf, whyScanMisses } from './placement.js';
import { missForRefusal } from './refused-plugin.js';
import { type Shipment, shipmentsOf, strayOf } from './shipments.js';
import { rootOf, skillsIn } from './skills.js';

/** Skills that share a catalog, a budget and rivals on one host. */
export interface Installation {
  /**
   * `folders` are the host's own, such as `.claude/skills`; `repository` is what an installer searches; a `root` is
   * none of these, and is taken to be installed as it stands. In a library of this machine, all is one `machine`.
   */
  readonly kind: 'folders' | 'plugin' | 'repository' | 'root' | 'machine';
  /** The folder in which the host is started, the plugin's key, or the folder itself. */
  readonly at: string;
}

export interface Arrival {
  readonly installation: Installation;
  /** By which the host meets the skill: its own path, or that of a symlink to it. */
  readonly path: string;
  readonly plugin?: SkillFile['plugin'];
  readonly origin?: SkillFile['origin'];
  /** Why the host never reads the skill. The cause `elsewhere` is no mistake: it is not meant for this host here. */
  readonly miss?: LocatedReason;
}

const FILE_START = { start: 0, end: 0 };

function missed(arrival: Arrival, cause: LocatedReason['cause'], message: string): Arrival {
  return { ...arrival, miss: { cause, message, span: FILE_START } };
}

/** As if the skill's root were handed to the host. */
export function arrivalAsGiven(library: Library, host: Host, path: string): Arrival {
  return withFileName(host, path, { installation: { kind: 'root', at: rootOf(library, path) }, path });
}

/** Through the first of these plugins that ships the skill to this host. Undefined when they have no bearing on it. */
export function arrivalThrough(
  library: Library,
  host: Host,
  path: string,
  pluginKeys: readonly string[],
): Arrival | undefined {
  if (pluginKeys.length === 0) return undefined;
  const shipments = [...shipmentsOf(library, host, path, 'own'), ...shipmentsOf(library, host, path, 'other')];
  const rank = ({ installed }: Shipment) => pluginKeys.indexOf(installed.plugin.key);
  const [shipment] = shipments.filter((one) => rank(one) >= 0).sort((a, b) => rank(a) - rank(b));
  if (shipment) return inPlugin(shipment);
  // A plugin around the chosen one may ship it, but is not installed.
  const left = shipments.length > 0 && !placeOf(dirname(path)) ? leftBehind(library, host, path) : undefined;
  return left && pluginKeys.includes(left.installation.at) ? left : undefined;
}

/** Ask `arrivalOf`, which remembers this. */
export function findArrival(library: Library, host: Host, path: string): Arrival {
  if (library.startedIn !== undefined) return arrivalOnMachine(library, host, path);
  if (embeddingOf(library, path)) return arrivalAsGiven(library, host, path);
  if (host.discovery.search) return inRepository(library, host, path);
  const own = inOwnFolder(library, host, path);
  if (own && !own.miss) return own;
  const shipped = (whose: 'own' | 'other') => {
    const shipments = shipmentsOf(library, host, path, whose);
    const shipment = shipments.find(({ installed }) => !installed.refusal) ?? shipments[0];
    return shipment && inPlugin(shipment);
  };
  const indirect = () => {
    const linked = throughLinks(library, host, path);
    return linked.find(({ miss }) => !miss) ?? shipped('other') ?? leftBehind(library, host, path) ?? linked[0];
  };
  const arrival = shipped('own') ?? own ?? indirect();
  const isChosen = arrival?.miss?.cause === 'elsewhere' && loadsByChoice(library, host, path);
  return arrival && !isChosen ? withFileName(host, path, arrival) : arrivalAsGiven(library, host, path);
}

function withFileName({ discovery }: Host, path: string, arrival: Arrival): Arrival {
  if (discovery.fileNames.includes(basename(path))) return arrival;
  return missed(arrival, 'file-name', `its file is named ${quote(basename(path))}, not "SKILL.md"`);
}

function isOwnPlace({ discovery }: Host, { name }: Place): boolean {
  return discovery.folders.includes(name);
}

function inOwnFolder(library: Library, host: Host, path: string): Arrival | undefined {
  const place = placeOf(dirname(path));
  if (!place || !isOwnPlace(host, place)) return undefined;
  const { discovery } = host;
  const findsDotFolders = discovery.findsDotFolders || discovery.findsDotFoldersIn?.includes(place.name) === true;
  const { realPath } = library.files;
  const leadsOut = discovery.refusesLinksOut && !isInside(realPath(place.root), realPath(path));
  const why = leadsOut
    ? `it is a symlink that leads out of ${place.name}`
    : whyScanMisses(library, { ...discovery, findsDotFolders }, place.root, place.name, path);
  const arrival: Arrival = { installation: { kind: 'folders', at: place.base }, path };
  if (!why) return withFileName(host, path, arrival);
  const outer = outerSkillOf(library, place.root, path);
  return missed(arrival, outer && isMaterial(relative(dirname(outer), path)) ? 'elsewhere' : 'not-found', why);
}

function throughLinks(library: Library, host: Host, path: string): Arrival[] {
  if (host.discovery.folders.length === 0) return [];
  return linksTo(library, path).flatMap((link) => inOwnFolder(library, host, link) ?? []);
}

function inPlugin({ path, isNamedDirectly, installed: { name, plugin, refusal, isPortable } }: Shipment): Arrival {
  return {
    installation: { kind: 'plugin', at: plugin.key },
    path,
    plugin: { name, folder: plugin.folder, isNamedDirectly, isPortable },
    miss: refusal && missForRefusal(name, refusal),
  };
}

/** In another host's folder, or in a plugin that does not ship it. */
function leftBehind(library: Library, host: Host, path: string): Arrival | undefined {
  const { folders, takesAnyFolder } = host.discovery;
  const place = placeOf(dirname(path));
  if (place && folders.length > 0 && !takesAnyFolder) {
    const message = `it lies in ${place.name}, and only ${joinWords(folders)} ${folders.length === 1 ? 'is' : 'are'} scanned`;
    return missed({ installation: { kind: 'folders', at: place.base }, path }, 'elsewhere', message);
  }
  const stray = host.plugins && strayOf(library, host, path);
  if (!stray) return undefined;
  const { name, plugin } = stray.installed;
  const message = `the plugin ${quote(name)} does not ship it: ${stray.why}`;
  return missed(
    { installation: { kind: 'plugin', at: plugin.key }, path },
    stray.sign ? 'not-shipped' : 'elsewhere',
    message,
  );
}

function inRepository(library: Library, host: Host, path: string): Arrival {
  const project = projectOf(library, dirname(path));
  const at = ancestors(dirname(path), project).find((folder) => isGitTop(library, folder)) ?? project;
  const arrival: Arrival = { installation: { kind: 'repository', at }, path };
  const found = searched(library, `${host.id}\0${at}`);
  if (found.has(path)) return arrival;
  const isHidden = found.size === 1 && found.has(child(at, 'SKILL.md'));
  const why = isHidden
    ? 'the SKILL.md at the top of the repository is taken for its only skill'
    : 'it lies outside the folders that are searched';
  return missed(arrival, 'not-found', why);
}

const searched = defineQuery((library, key) => {
  const [id = '', top = ''] = key.split('\0');
  const host = requireHost(id);
  return new Set(host.discovery.search?.(top, { files: library.files, options: optionsFor(host) }));
});

/** For queries on an installation. `parseInstallationKey` undoes it. */
export function installationKey(host: Host, { kind, at }: Installation): string {
  return `${host.id}\0${kind}\0${at}`;
}

export function parseInstallationKey(key: string): { host: Host; installation: Installation } {
  const [id = '', kind, ...at] = key.split('\0');
  return { host: requireHost(id), installation: { kind: kind as Installation['kind'], at: at.join('\0') } };
}

/** The skill files that the host reads there, in its order of loading. */
export const skillsInstalled = defineFact('installed', (library, key): readonly string[] => {
  const { host, installation } = parseInstallationKey(key);
  const { kind, at } = installation;
  if (kind === 'root') return skillsIn(library, at);
  if (kind === 'machine') return arrivalsOn(library, host).flatMap(({ path, miss }) => (miss ? [] : path));
  if (kind === 'repository') return [...searched(library, `${host.id}\0${at}`)];
  if (kind === 'plugin') return installedOn(library, host, at)?.skills.map(({ path }) => path) ?? [];
  const found = host.discovery.folders
    .flatMap((folder) => foundUnder(library, child(at, folder)).skills)
    .filter((path) => {
      const arrival = inOwnFolder(library, host, path);
      return arrival?.installation.at === at && !arrival.miss;
    });
  // Links to one skill from several of its folders load once.
  return [...groupBy(found, (path) => library.files.realPath(path)).values()].map(([first]) => first);
});

/** What to call it in a view. `skill` is one of its skills. */
export function labelOf(library: Library, { kind, at }: Installation, from: string, skill: string): string {
  if (kind === 'plugin') return `@${pluginWithKey(library, at)?.name}`;
  return relative(from, kind === 'folders' ? rootOf(library, skill) : at);
}
