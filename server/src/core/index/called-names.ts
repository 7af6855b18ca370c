// The names by which a host calls skills, subagents and commands: `plugin:name` anywhere, and bare ones nearby.

import { entryAt, isFile, walkFiles } from '../base/files.js';
import { ancestors, basename, child, dirname, relative } from '../base/paths.js';
import type { Span } from '../base/text.js';
import { membersOf } from '../documents/bundle.js';
import { itemsAt, nodeAt, scalarAt } from '../documents/yaml-tree.js';
import type { PluginCommand } from '../hosts/plugins/support.js';
import { foundUnder } from '../project/discovery.js';
import { isGitIgnored } from '../project/ignoring.js';
import { defineQuery, type Library } from '../project/library.js';
import {
  declarationsOf,
  declaringFolders,
  installedOn,
  type Plugin,
  pluginsAround,
  pluginsDeclaredIn,
  pluginWithKey,
  skillsOfPlugin,
} from '../project/plugins.js';
import { projectOf } from '../project/project.js';
import { pluginsShipping } from './shipments.js';
import { nameOf, skillAt } from './skills.js';

export interface Callable {
  readonly kind: 'skill' | 'subagent' | 'command';
  readonly path: string;
  /** Without its plugin's. */
  readonly name: string;
  /** A skill's declared name, where it is listed by its folder's. */
  readonly isAlias?: boolean;
  /** For a command. */
  readonly isNamedByFile?: boolean;
}

export interface QualifiedName {
  readonly plugin: Plugin;
  readonly pluginSpan: Span;
  /** For a subagent or a command in subfolders, each with its colon. */
  readonly folders: string;
  readonly name: string;
  readonly span: Span;
}

const QUALIFIED =
  /:(?<=(?<![\w.:@<-]|[\w<]\/)([a-z][\w-]{0,63}):)((?:[\w-]{1,64}:){0,6})([a-z\d][\w-]{0,63})(?<!-)(?![\w/*<{[-]|[.:]\w)/gi;

/** Each `plugin:name` in a file whose plugin is one of the project's, whether or not it has that name. */
export function qualifiedNamesIn(library: Library, file: string): QualifiedName[] {
  const plugins = pluginsKnownAt(library, file);
  if (plugins.size === 0) return [];
  return [...library.files.read(file).text.matchAll(QUALIFIED)].flatMap((match) => {
    const { 0: whole, 1: prefix = '', 2: folders = '', 3: name = '', index } = match;
    const [plugin, end] = [plugins.get(prefix), index + whole.length];
    const pluginSpan = { start: index - prefix.length, end: index };
    return plugin ? { plugin, pluginSpan, folders, name, span: { start: end - name.length, end } } : [];
  });
}

const NO_PLUGINS = new Map<string, Plugin>();

/** By name: the plugins around a file, and those of the marketplaces around it. */
export function pluginsKnownAt(library: Library, file: string): ReadonlyMap<string, Plugin> {
  const [nearest] = declaringFolders(library, dirname(file));
  return nearest === undefined ? NO_PLUGINS : pluginsKnownIn(library, nearest);
}

const pluginsKnownIn = defineQuery((library, folder): ReadonlyMap<string, Plugin> => {
  const farthestFirst = declaringFolders(library, folder).toReversed();
  return new Map(
    farthestFirst.flatMap((top) => pluginsDeclaredIn(library, top)).map((plugin) => [plugin.name, plugin]),
  );
});

/** With the skills that lie in the plugin and that nothing ships, which is a mistake of its own. */
export const callablesOf = defineQuery((library, pluginKey): readonly Callable[] => {
  const plugin = pluginWithKey(library, pluginKey);
  if (!plugin) return [];
  const installs = plugin.hosts.flatMap((host) => installedOn(library, host, pluginKey) ?? []);
  const strays = foundUnder(library, plugin.folder).skills.filter(
    (path) => pluginsShipping(library, path).length === 0,
  );
  const namedDirectly = new Set(
    installs.flatMap(({ skills }) => skills.filter((one) => one.isNamedDirectly).map(({ path }) => path)),
  );
  return [
    ...skillsOfPlugin(library, plugin).flatMap((path) => skillNames(library, path, namedDirectly.has(path))),
    ...installs.flatMap(({ commands = [] }) =>
      [...commands].flatMap(([name, command]) => commandNames(library, command, name)),
    ),
    ...installs.flatMap(({ subagents = [] }) =>
      subagents.flatMap(({ file, folders }) => subagentNames(library, file, folders)),
    ),
    ...strays.flatMap((path) => skillNames(library, path, false)).map((stray) => ({ ...stray, isAlias: true })),
  ];
});

/** The same, each with its plugin's name in front. */
export function qualifiedCallablesOf(library: Library, { name, key }: Plugin): Callable[] {
  return callablesOf(library, key).map((one) => ({ ...one, name: `${name}:${one.name}` }));
}

function commandNames(library: Library, { file: path, isNamedByFile }: PluginCommand, listedAs: string): Callable[] {
  const listed: Callable = { kind: 'command', path, name: listedAs.slice(listedAs.indexOf(':') + 1), isNamedByFile };
  if (!isNamedByFile) return [listed];
  const alias = subagentNameOf(library, path).replace(/^[^:]*:/, '');
  return alias === listed.name ? [listed] : [listed, { ...listed, name: alias, isAlias: true }];
}

/** The skill may come with a submodule that is not checked out, or be made by a build or a hook where Git ignores it. */
export function isYetToCome(library: Library, { folder }: Plugin, name: string): boolean {
  const skill = child(folder, `skills/${name}`);
  const isEmpty = (path: string) => library.files.list(path)?.size === 0;
  return (
    [folder, dirname(skill), skill].some(isEmpty) ||
    entryAt(library.files, skill)?.kind === 'dangling' ||
    isGitIgnored(library, skill, true)
  );
}

/** A project may hold one plugin several times, built for several hosts, and a page may speak of any of them. */
export function isKnownToNamesake(library: Library, file: string, { plugin, name }: QualifiedName): boolean {
  return declaringFolders(library, dirname(file))
    .flatMap((top) => pluginsDeclaredIn(library, top))
    .filter((other) => other.name === plugin.name)
    .some(
      (other) => isYetToCome(library, other, name) || callablesOf(library, other.key).some((one) => one.name === name),
    );
}

function skillNames(library: Library, path: string, isNamedByHeader: boolean): Callable[] {
  const [folder, declared] = [basename(dirname(path)), nameOf(library, path).replace(/^[^:]*:/, '')];
  const [name, alias] = isNamedByHeader ? [declared, folder] : [folder, declared];
  const listed: Callable = { kind: 'skill', path, name };
  return alias === name ? [listed] : [listed, { kind: 'skill', path, name: alias, isAlias: true }];
}

export const subagentNameOf = defineQuery(
  (library, path) =>
    scalarAt(skillAt(library, path).header?.root, 'name')?.text.trim() || basename(path).replace(/\.md$/, ''),
);

function subagentAt(library: Library, path: string): Callable {
  return { kind: 'subagent', path, name: subagentNameOf(library, path) };
}

function subagentNames(library: Library, path: string, folders: readonly string[]): Callable[] {
  const own = subagentAt(library, path);
  return folders.length === 0
    ? [own]
    : [
        { ...own, name: [...folders, own.name].join(':') },
        { ...own, isAlias: true },
      ];
}

/** `office:release` is `.claude/commands/office/release.md`. */
export function projectCommandNamed(library: Library, from: string, name: string): string | undefined {
  const command = child(projectOf(library, dirname(from)), `.claude/commands/${name.replaceAll(':', '/')}.md`);
  return isFile(library.files, command) ? command : undefined;
}

/** A bare name may be that of a plugin from elsewhere, which is installed with the file's own. */
export function mayBeOfDependency(library: Library, file: string, name: string): boolean {
  if (name.includes(':')) return false;
  return pluginsAround(library, dirname(file)).some(({ manifests }) =>
    manifests.some(({ root }) => itemsAt(root, 'dependencies').length > 0),
  );
}

const callablesOfProjectAt = defineQuery((library, base): readonly Callable[] => {
  const agents = child(base, '.claude/agents');
  const subagents = walkFiles(library.files, agents, () => true).filter((name) => name.endsWith('.md'));
  return [
    ...foundUnder(library, child(base, '.claude/skills')).skills.flatMap((path) => skillNames(library, path, false)),
    ...subagents.map((name) => subagentAt(library, child(agents, name))),
  ];
});

/** Those in the `.claude` folders around a file. */
export function callablesOfProject(library: Library, file: string): Callable[] {
  const folder = dirname(file);
  const bases = ancestors(folder, projectOf(library, folder)).filter((base) =>
    library.files.list(base)?.has('.claude'),
  );
  return bases.flatMap((base) => callablesOfProjectAt(library, base));
}

/** What a bare name in a file can mean: the parts of its plugin first, then those of the project's own folders. */
export function callablesNear(library: Library, file: string): Callable[] {
  const ofProject = callablesOfProject(library, file);
  const ofPlugins = pluginsAround(library, dirname(file)).flatMap(({ key }) => callablesOf(library, key));
  return file.includes('/.claude/') ? [...ofProject, ...ofPlugins] : [...ofPlugins, ...ofProject];
}

/** What `name` or `plugin:name` means in a file. */
export function resolveCalled(
  library: Library,
  file: string,
  written: string,
  kind?: Callable['kind'],
): Callable | undefined {
  const colon = written.indexOf(':');
  const plugin = colon < 0 ? undefined : pluginsKnownAt(library, file).get(written.slice(0, colon));
  const known = colon < 0 ? callablesNear(library, file) : plugin ? callablesOf(library, plugin.key) : [];
  const found = known.filter((one) => one.name === written.slice(colon + 1) && (kind ?? one.kind) === one.kind);
  return found.find(({ isAlias }) => !isAlias) ?? found[0];
}

export function preloadsOf(library: Library, subagent: string) {
  return membersOf(library.files.read(subagent).text, nodeAt(skillAt(library, subagent).header?.root, 'skills'));
}

/** The files of the skills whose text a subagent starts with. */
export const skillsPreloadedBy = defineQuery((library, subagent) =>
  preloadsOf(library, subagent).flatMap(({ name }) => resolveCalled(library, subagent, name, 'skill')?.path ?? []),
);

export function isPreloaded(library: Library, skill: string): boolean {
  return callablesNear(library, skill).some(
    ({ kind, path }) => kind === 'subagent' && skillsPreloadedBy(library, path).includes(skill),
  );
}

/** The folders that a subagent or a command at this path has in its name, where no manifest says where to look. */
export function foldersInName(plugin: Plugin, path: string): string[] | undefined {
  const [key = '', ...folders] = relative(plugin.folder, path.replace(/\/SKILL\.md$/i, ''))
    .split('/')
    .slice(0, -1);
  const isDeclared = declarationsOf(plugin).some(({ node }) => nodeAt(node, key));
  return ['agents', 'commands'].includes(key) && !isDeclared ? folders : undefined;
}

/** Whether it is a command that takes another name with its file. */
export function isCommandFile(library: Library, path: string): boolean {
  return callablesNear(library, path).some((one) => one.path === path && one.isNamedByFile);
}

export function isSubagentFile(library: Library, path: string): boolean {
  return (
    path.endsWith('.md') && callablesNear(library, path).some((one) => one.kind === 'subagent' && one.path === path)
  );
}
