// How skills reach a host that is started on this machine. Git's patterns and our configuration hide none from it.

import { entryAt } from '../base/files.js';
import { basename, child, dirname, isInside } from '../base/paths.js';
import { quote } from '../base/wording.js';
import type { Host, Obstacle } from '../hosts/host.js';
import { requireHost } from '../hosts/index.js';
import { markdownUnder, refusalAmong } from '../hosts/plugins/reading.js';
import { type ScanRules, scanFolder } from '../hosts/plugins/scan.js';
import type { PluginContents } from '../hosts/plugins/support.js';
import type { Install, Root } from '../hosts/setups/support.js';
import type { LocatedReason } from '../hosts/verdict.js';
import { defineQuery, type Library } from '../project/library.js';
import { setupOf, shownOnMachine } from '../project/on-machine.js';
import { readPlugin } from '../project/plugins.js';
import type { Arrival } from './arrival.js';
import { whyScanMisses } from './placement.js';
import { missForRefusal } from './refused-plugin.js';

export interface MachineArrival extends Arrival {
  readonly source: Root | Install;
}

/** A command file, which a host may list among its skills. */
export interface Command {
  readonly name: string;
  readonly file: string;
  readonly plugin?: Arrival['plugin'];
}

interface Found {
  /** By real path, in the order of loading. Of several links to one skill, the one that the host keeps counts. */
  readonly arrivals: ReadonlyMap<string, MachineArrival>;
  readonly commands: ReadonlyMap<string, Command>;
}

const found = defineQuery((library, id): Found => {
  const host = requireHost(id);
  const { sources, commandFolders = [] } = setupOf(library, host);
  const arrivals = new Map<string, MachineArrival>();
  const commands = markdownUnder(library.files, commandFolders).map(
    ({ file, steps }): Command => ({ name: (steps.at(-1) === 'SKILL' ? steps.slice(0, -1) : steps).join(':'), file }),
  );
  for (const source of sources) {
    const contents = source.kind === 'plugin' ? readPlugin(library, host, source.folder, source.entry) : undefined;
    const own = source.kind === 'root' ? inRoot(library, host, source) : inPlugin(library, source, contents);
    for (const arrival of own) {
      const real = library.files.realPath(arrival.path);
      const earlier = arrivals.get(real);
      if (!arrival.miss && (earlier?.miss || host.collision === 'last')) arrivals.delete(real);
      if (!arrivals.has(real)) arrivals.set(real, arrival);
    }
    if (source.kind === 'plugin' && contents && !whyUnloaded(source, contents)) {
      const plugin = { name: contents.name, folder: source.folder, isNamedDirectly: false };
      for (const [name, { file }] of contents.commands ?? []) commands.push({ name, file, plugin });
    }
  }
  const first = new Map(commands.toReversed().map((command) => [command.name, command]));
  return { arrivals, commands: new Map([...first].reverse()) };
});

export function scanRulesOf({ discovery }: Host, root: string): ScanRules {
  const findsDotFolders = discovery.findsDotFoldersIn?.some((name) => root.endsWith(`/${name}`));
  return {
    ...discovery,
    findsDotFolders: findsDotFolders || discovery.findsDotFolders,
    entersPackages: discovery.findsNestedSkills,
  };
}

function installationOf(library: Library): Arrival['installation'] {
  return { kind: 'machine', at: library.startedIn ?? '' };
}

function missFor(cause: LocatedReason['cause'], { span = { start: 0, end: 0 }, ...obstacle }: Obstacle): LocatedReason {
  return { ...obstacle, cause, span };
}

function inRoot(library: Library, host: Host, source: Root): MachineArrival[] {
  const { files } = library;
  const { folder: root, scope, group, obstacle } = source;
  const { followsLinkedFile, refusesLinksOut } = host.discovery;
  const leadsOut = (path: string) =>
    refusesLinksOut && scope === 'project' && !isInside(files.realPath(root), files.realPath(path));
  return scanFolder(files, root, scanRulesOf(host, root))
    .filter(({ path }) => (followsLinkedFile || !entryAt(files, path)?.isLink) && !leadsOut(path))
    .map(({ path }) => {
      const namespace = setupOf(library, host).namespaceOf?.(path);
      return {
        installation: installationOf(library),
        path,
        source,
        origin: { scope, root, group },
        plugin: namespace && { ...namespace, isNamedDirectly: false },
        miss: obstacle && missFor('switched-off', obstacle),
      };
    });
}

function inPlugin(library: Library, source: Install, contents: PluginContents | undefined): MachineArrival[] {
  if (!contents) return [];
  return contents.skills.map(({ path, isNamedDirectly }) => ({
    installation: installationOf(library),
    path,
    source,
    origin: { scope: 'plugin' },
    plugin: { name: contents.name, folder: source.folder, isNamedDirectly, isPortable: contents.isPortable },
    miss: whyUnloaded(source, contents),
  }));
}

function whyUnloaded({ id, obstacle, entry }: Install, { faults }: PluginContents): LocatedReason | undefined {
  if (obstacle) return missFor(obstacle.cause, obstacle);
  const refusal = refusalAmong([...(entry?.faults ?? []), ...faults]);
  return refusal && missForRefusal(id, refusal);
}

/** Every skill that the host comes upon, with those of plugins that it does not load, in its order. */
export function arrivalsOn(library: Library, host: Host): MachineArrival[] {
  return [...found(library, host.id).arrivals.values()];
}

/** By the name under which each is listed. */
export function commandsOn(library: Library, host: Host): ReadonlyMap<string, Command> {
  return found(library, host.id).commands;
}

/** For any path of the skill: the host may meet it by another. */
export function meetingOf(library: Library, host: Host, path: string): MachineArrival | undefined {
  return found(library, host.id).arrivals.get(library.files.realPath(path));
}

export function rootsOn(library: Library, host: Host): Root[] {
  return setupOf(library, host).sources.filter((source) => source.kind === 'root');
}

export function arrivalOnMachine(library: Library, host: Host, path: string): Arrival {
  const met = meetingOf(library, host, path);
  if (met) {
    const { source: _, ...arrival } = met;
    return arrival;
  }
  return { installation: installationOf(library), path, miss: whyNotMet(library, host, path) };
}

function whyNotMet(library: Library, host: Host, path: string): LocatedReason {
  const root = rootsOn(library, host).find(({ folder }) => isInside(folder, path))?.folder;
  if (root === undefined) {
    const message = `${shownOnMachine(library, dirname(dirname(path)))} is not among the folders that it scans here`;
    return missFor('elsewhere', { message });
  }
  if (basename(path) !== 'SKILL.md') {
    const message = `its file is named ${quote(basename(path))}, not "SKILL.md"`;
    return missFor('file-name', { message, remedy: 'Rename the file to SKILL.md.' });
  }
  const shownRoot = shownOnMachine(library, root);
  const message =
    whyScanMisses(library, scanRulesOf(host, root), root, shownRoot, path) ??
    `it is a symlink that leads out of ${shownRoot}`;
  const name = dirname(path) === root ? 'NAME' : basename(dirname(path)).replace(/^\.+/, '');
  const remedy = entryAt(library.files, path)?.isLink
    ? 'Link the whole folder, or copy the file.'
    : `Move it to ${child(shownRoot, name)}/SKILL.md.`;
  return missFor('not-found', { message, remedy });
}
