// What a change does to bundles, plugins and agents: their members, and a plugin's version and hooks.
import { isFile, walkFiles } from '../base/files.js';
import { groupBy } from '../base/groups.js';
import { child, relative } from '../base/paths.js';
import { nodeAt } from '../documents/yaml-tree.js';
import { textAt } from '../hosts/plugins/reading.js';
import { agentsOf } from '../index/agents.js';
import { bundleAt, bundlesUnder, expandBundles } from '../index/bundles.js';
import { nameOf } from '../index/skills.js';
import type { Library } from '../project/library.js';
import {
  declarationsOf,
  installedOn,
  manifestAt,
  type Plugin,
  pluginWithKey,
  skillsOfPlugin,
} from '../project/plugins.js';
import { type Catalog, keepsLayout, linkedFrom, pluginsTouched } from './catalogs.js';
import { hooksIn, type Power, powersBeyond } from './powers.js';
import type { Sides } from './sides.js';
import { type ChangedSkill, isSame } from './skills.js';

export interface SetChange {
  readonly kind: 'bundle' | 'plugin' | 'agent';
  readonly name: string;
  /** The file that declares it; the base's, when it is gone. */
  readonly file: string;
  readonly change: 'added' | 'removed' | 'changed';
  /** The names of the skills that it no longer has. */
  readonly lost: readonly string[];
  /** Those that were there before, and have joined it. */
  readonly gained: readonly string[];
  /** Its version, where that stayed as it was although its content changed. */
  readonly staleVersion?: string;
  readonly powers: readonly Power[];
}

interface Members {
  readonly name: string;
  readonly file: string;
  readonly skills: readonly string[];
  readonly plugin?: Plugin;
}

export function setChangesOf(
  sides: Sides,
  changed: readonly ChangedSkill[],
  catalogs: readonly Catalog[],
): SetChange[] {
  const { present, folder } = sides;
  const isAsBefore = keepsLayout(sides, changed);
  const before = isAsBefore ? present : sides.before;
  const moved = new Map(changed.flatMap(({ basePath, path }) => (basePath && path ? [[basePath, path]] : [])));
  const added = new Set(changed.flatMap(({ basePath, path }) => (basePath ? [] : path)));
  const edited = new Set(changed.flatMap((skill) => (isForUsers(skill) ? skill.path : [])));
  const compare = (kind: SetChange['kind'], membersOn: (library: Library) => Members[]) =>
    pair(membersOn(before), membersOn(present)).flatMap(([earlier, later]): SetChange | [] => {
      const had = new Map(earlier?.skills.map((path) => [moved.get(path) ?? path, nameOf(before, path)]));
      const has = new Map(later?.skills.map((path) => [path, nameOf(present, path)]));
      const beyond = (own: typeof has, other: typeof has) => {
        const names = new Set(other.values());
        return [...own].filter(([path, name]) => !other.has(path) && !names.has(name));
      };
      const [lost, joined] = [beyond(had, has), beyond(has, had)];
      const gained = earlier ? joined.filter(([path]) => !added.has(path)) : [];
      const isEdited = lost.length + joined.length > 0 || [...has.keys()].some((path) => edited.has(path));
      const staleVersion = staleVersionOf(sides, before, earlier?.plugin, later?.plugin, isEdited);
      const powers = powersBeyond(hooksOf(present, later?.plugin), hooksOf(before, earlier?.plugin));
      const { name, file } = (later ?? earlier) as Members;
      if (lost.length + gained.length + powers.length === 0 && !staleVersion) return [];
      const namesOf = (skills: typeof lost) => [...new Set(skills.map(([, name]) => name))];
      const change = !earlier ? 'added' : later ? 'changed' : 'removed';
      return { kind, name, file, change, lost: namesOf(lost), gained: namesOf(gained), staleVersion, powers };
    });

  const keys = new Set([before, present].flatMap((library) => pluginsTouched(sides, library).map(({ key }) => key)));
  return [
    ...compare('plugin', (library) =>
      [...keys]
        .flatMap((key) => pluginWithKey(library, key) ?? [])
        .map((plugin) => {
          const skills = skillsOfPlugin(library, plugin).map((path) => linkedFrom(library, path));
          return { name: plugin.name, file: plugin.declaredAt.file, skills, plugin };
        }),
    ),
    ...compare('bundle', (library) =>
      (isAsBefore ? [] : bundlesUnder(library, folder)).map((file) => {
        return {
          name: bundleAt(library, file).name ?? relative(folder, file),
          file,
          skills: expandBundles(library, [file]).skills,
        };
      }),
    ),
    ...compare('agent', (library) =>
      catalogs.flatMap(({ agent, skillsOn }) => {
        const file = agent && agentsOf(library, agent.project).get(agent.name)?.file;
        return agent && file ? { name: agent.name, file, skills: skillsOn(library) } : [];
      }),
    ),
  ];
}

/** By name and file, else by either. */
function pair(earlier: readonly Members[], later: readonly Members[]): [Members | undefined, Members | undefined][] {
  const pairs = new Map<Members, Members>();
  const left = new Set(earlier);
  for (const keyOf of [({ name, file }: Members) => `${name}\0${file}`, ({ name }: Members) => name, placeOf]) {
    const waiting = groupBy(left, keyOf);
    for (const set of later) {
      const match = pairs.has(set) ? undefined : waiting.get(keyOf(set))?.shift();
      if (match && left.delete(match)) pairs.set(set, match);
    }
  }
  return [
    ...later.map((set): [Members | undefined, Members] => [pairs.get(set), set]),
    ...[...left].map((set): [Members, undefined] => [set, undefined]),
  ];
}

/** One marketplace declares many plugins. */
function placeOf({ file, plugin }: Members): string {
  return plugin?.key ?? file;
}

/** Nobody needs an update for a skill's test cases. */
function isForUsers({ change, files }: ChangedSkill): boolean {
  return change !== 'changed' || files.some(({ path }) => !path.startsWith('evals/'));
}

function versionsOf(plugin: Plugin): string[] {
  return declarationsOf(plugin).flatMap(({ node }) => textAt(node, 'version')?.text || []);
}

/** A plugin without a version is updated with every commit. */
function staleVersionOf(
  sides: Sides,
  before: Library,
  earlier: Plugin | undefined,
  later: Plugin | undefined,
  isEdited: boolean,
) {
  if (!earlier || !later) return undefined;
  const known = versionsOf(earlier);
  const versions = versionsOf(later);
  if (!versions.every((version) => known.includes(version))) return undefined;
  const parts = [...partsOf(before, earlier), ...partsOf(sides.present, later)];
  return isEdited || parts.some((path) => isChanged(sides, path)) ? versions[0] : undefined;
}

/** What a host loads of it besides skills. A plugin at the top of a repository also holds much that no host reads. */
function partsOf(library: Library, plugin: Plugin): string[] {
  const declared = plugin.hosts.flatMap((host) => {
    const { commands, subagents = [], hookFiles = [] } = installedOn(library, host, plugin.key) ?? {};
    return [...[...(commands?.values() ?? []), ...subagents].map(({ file }) => file), ...hookFiles];
  });
  const hooks = child(plugin.folder, 'hooks');
  return [
    ...declared,
    child(plugin.folder, '.mcp.json'),
    ...walkFiles(library.files, hooks, () => true).map((path) => child(hooks, path)),
  ];
}

function isChanged(sides: Sides, path: string): boolean {
  if (!sides.touched.reaches(path)) return false;
  return isFile(sides.before.files, path) !== isFile(sides.present.files, path) || !isSame(sides, path, path);
}

function hooksOf(library: Library, plugin: Plugin | undefined): Power[] {
  if (!plugin) return [];
  const files = plugin.hosts.flatMap((host) => installedOn(library, host, plugin.key)?.hookFiles ?? []);
  return [...new Set([...files, ...plugin.manifests.map(({ path }) => path)])].flatMap((file) => {
    const node = nodeAt(manifestAt(library, file).root, 'hooks');
    return hooksIn(nodeAt(node, 'hooks') ?? node);
  });
}
