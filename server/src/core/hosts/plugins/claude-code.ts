import { isFile } from '../../base/files.js';
import { groupBy } from '../../base/groups.js';
import { child, isInside, relative, resolve } from '../../base/paths.js';
import { quote } from '../../base/wording.js';
import { entriesAt, entryOf, itemsAt, nodeAt, scalarAt, type YamlNode } from '../../documents/yaml-tree.js';
import { commandsUnder, mappedCommands } from './commands.js';
import { marketplaceReader } from './marketplace.js';
import {
  ASCII_NAME,
  type Declaration,
  declarationOf,
  followPaths,
  formFaults,
  invalid,
  leadsOut,
  linkOnTheWay,
  markdownUnder,
  nameFaults,
  pluginNameOf,
  respellPath,
  textAt,
  textsAt,
} from './reading.js';
import { defaultFolders, ONE_LEVEL, type ScanRules, scanFolders } from './scan.js';
import type { Manifest, PluginContents, PluginFault, PluginSource, PluginSupport, ShippedSkill } from './support.js';

const MANIFEST = '.claude-plugin/plugin.json';
const MARKETPLACE = '.claude-plugin/marketplace.json';
const SCAN: ScanRules = { ...ONE_LEVEL, findsDotFolders: true };

/** The keys that hold paths, and how each path must end. */
export const PATH_ENDINGS = {
  skills: '',
  commands: '',
  agents: '.md',
  hooks: '.json',
  outputStyles: '',
  mcpServers: '.json',
  lspServers: '.json',
};

export const RESERVED_MARKETPLACES = [
  'agent-skills',
  'anthropic-agent-skills',
  'claude-code-marketplace',
  'claude-code-plugins',
  'knowledge-work-plugins',
  'life-sciences',
  'inline',
  'builtin',
];

const ALLOWED_MARKETPLACES = 'allowCrossMarketplaceDependenciesOn';
const GUARDING_EVENTS = ['PreToolUse', 'PermissionRequest'];

export const claudeCodePlugins: PluginSupport = {
  manifests: [MANIFEST],
  marketplaces: [MARKETPLACE],
  impliedBy: [MANIFEST, MARKETPLACE],
  offeredBy: /(?<![./])\bclaude\b|\/plugin (install|marketplace)/i,
  readMarketplace: marketplaceReader({
    schema: 'claude-marketplace',
    keepsSoundEntries: true,
    ownName: ASCII_NAME,
    entryName: ASCII_NAME,
    refusedSteps: /\/\.(\/|$)/,
    bareSources: 'with-plugin-root',
    sourceKinds: ['github', 'url', 'git-subdir', 'npm', 'archive', 'command'],
    ownFaults({ file, node }) {
      const name = textAt(node, 'name');
      const isAnthropics = ['name', 'email'].some((key) => /anthropic/i.test(textAt(node, 'owner', key)?.text ?? ''));
      return name && isReserved(name.text) && !isAnthropics
        ? [invalid(file, name, `The name ${quote(name.text)} is reserved for Anthropic`)]
        : [];
    },
    entryFaults({ file, node }) {
      const homepage = textAt(node, 'homepage');
      return homepage && !URL.canParse(homepage.text) ? [invalid(file, homepage, '"homepage" must be a URL')] : [];
    },
  }),
  install,
};

/** A marketplace that passes for one of Anthropic's is added only from their repositories. */
function isReserved(name: string): boolean {
  const words = name.toLowerCase().split(/[^a-z0-9]+/);
  const claimsMaker = (word: string | undefined) => word === 'claude' || word === 'anthropic';
  const isOfficial = words.some(
    (word, index) => word === 'official' && (claimsMaker(words[index - 1]) || claimsMaker(words[index + 1])),
  );
  const isStore = claimsMaker(words[0]) && ['marketplace', 'plugins', 'directory'].includes(words[1] ?? '');
  return isOfficial || isStore || RESERVED_MARKETPLACES.includes(name.toLowerCase());
}

function install(source: PluginSource): PluginContents {
  const { folder, manifest, entry, files } = source;
  const own = declarationOf(manifest);
  const faults = [
    ...(manifest ? manifestFaults(manifest) : []),
    ...conflictFaults(source),
    ...dependencyFaults(source),
  ];
  const follow = (declaration: Declaration | undefined, key: keyof typeof PATH_ENDINGS) => {
    if (!declaration) return [];
    const misspelt = spellingFaults(source, declaration, key);
    const written = textsAt(declaration.node, key);
    const wrong = written.filter(({ span }) => misspelt.some((fault) => fault.span === span));
    const followed = followPaths(
      source,
      declaration,
      key,
      written.filter((path) => !wrong.includes(path) && path.text.startsWith('.')),
    );
    faults.push(...misspelt, ...followed.faults);
    if (key !== 'commands' && key !== 'agents') return followed.paths;
    // A misspelt path stops the plugin. The names behind it are no second mistake.
    const meant = wrong.flatMap(({ text }) => respellPath(source, text) ?? []);
    return [...followed.paths, ...meant.map((path) => resolve(folder, path))];
  };
  /** A manifest's key takes the place of the usual folder, and an entry's adds to it. */
  const pathsOf = (key: 'commands' | 'agents') => [
    ...(entryOf(own?.node, key) ? follow(own, key) : [child(folder, key)]),
    ...follow(entry, key),
  ];

  const [listed, ofEntry] = [follow(own, 'skills'), follow(entry, 'skills')];
  const usual = entryOf(own?.node, 'skills') ? [child(folder, 'skills')] : defaultFolders(files, folder);
  // Entries that share the marketplace's top each take only what they list, unless none of that is there.
  const isShare = folder === entry?.top && (ofEntry.length > 0 || leadsOut(folder, entry));
  const ofPlugin = isShare ? (ofEntry.includes(folder) ? [child(folder, 'skills')] : []) : [...usual, ...listed];
  const scanned = [...new Set([...ofPlugin, ...ofEntry])];
  const sameFiles = groupBy(scanFolders(files, scanned, SCAN), ({ path }) => files.realPath(path));
  const found = [...sameFiles.values()].map(([first]) => first);

  const name = pluginNameOf(source);
  const inFolders = commandsUnder(files, pathsOf('commands'));
  const amongCommands = inFolders.filter(
    ({ file, steps, isNamedByFile }) => !isNamedByFile && steps.length === 1 && file.endsWith('/SKILL.md'),
  );
  const commands = [
    ...inFolders.filter((command) => !amongCommands.includes(command)),
    ...[own, entry].flatMap((declaration) => (declaration ? mappedCommands(source, declaration) : [])),
  ];
  const usualHooks = child(folder, 'hooks/hooks.json');
  const hookFiles = [...new Set([usualHooks, ...follow(own, 'hooks'), ...follow(entry, 'hooks')])].filter((path) =>
    isFile(files, path),
  );
  for (const key of ['outputStyles', 'mcpServers', 'lspServers'] as const)
    for (const one of [own, entry]) follow(one, key);
  const subagents = markdownUnder(files, pathsOf('agents')).map(({ file, steps }) => ({
    file,
    folders: steps.slice(0, -1),
  }));
  const escaping = new Set(found.filter((skill) => escapes(source, skill)));
  return {
    name,
    faults: [
      ...faults,
      ...hookFiles.flatMap((path) => hookFaults(source.readManifest(path))),
      ...escapeFaults(source, [...escaping]),
    ],
    skills: [
      ...amongCommands.map(({ file }) => ({ path: file, isNamedDirectly: false })),
      ...found.filter((skill) => !escaping.has(skill)),
    ],
    scanned,
    scan: SCAN,
    commands: new Map(commands.map(({ steps, ...command }) => [[name, ...steps].join(':'), command])),
    subagents,
    hookFiles,
  };
}

function manifestFaults(manifest: Manifest): PluginFault[] {
  const { path: file, root: node } = manifest;
  return [
    ...formFaults(manifest, 'claude-plugin'),
    ...nameFaults({ file, node }, { pattern: /^[^ ]+$/, demand: 'must not hold a space' }),
    ...misplacedGuards(file, nodeAt(node, 'hooks', 'hooks'), 'directly in "hooks"'),
  ];
}

function spellingFaults(
  source: PluginSource,
  { file, node }: Declaration,
  key: keyof typeof PATH_ENDINGS,
): PluginFault[] {
  return textsAt(node, key).flatMap((written) => {
    const { text } = written;
    const fault = (words: string, mended?: string) =>
      invalid(file, written, `The path ${quote(text, 200)} in "${key}" must ${words}`, mended);
    if ((key === 'skills' && text === '.') || (key === 'mcpServers' && /\.(mcpb|dxt)$/.test(text))) return [];
    if (!text.startsWith('./')) return fault('start with "./"', respellPath(source, text));
    return text.endsWith(PATH_ENDINGS[key]) ? [] : fault(`name a file that ends in "${PATH_ENDINGS[key]}"`);
  });
}

function conflictFaults({ manifest, entry }: PluginSource): PluginFault[] {
  const strict = scalarAt(entry?.node, 'strict');
  const key = ['skills', 'commands', 'agents', 'hooks', 'outputStyles'].find((one) => entryOf(entry?.node, one));
  if (!manifest || !entry || !key || strict?.value !== false) return [];
  return [
    invalid(
      entry.file,
      strict,
      `With "strict": false the entry may not have "${key}" while the plugin has a plugin.json`,
    ),
  ];
}

/** A dependency that names no marketplace is looked for in the plugin's own. Another must be allowed there. */
function dependencyFaults({ manifest, entry, readManifest }: PluginSource): PluginFault[] {
  if (!manifest || !entry) return [];
  const { root } = readManifest(entry.file);
  const own = textAt(root, 'name')?.text;
  const isListed = (name: string) => itemsAt(root, 'plugins').some((other) => textAt(other, 'name')?.text === name);
  const allowed = textsAt(root, ALLOWED_MARKETPLACES).map(({ text }) => text);
  return itemsAt(manifest.root, 'dependencies').flatMap((item): PluginFault | [] => {
    const written = textAt(item) ?? textAt(item, 'name');
    const withoutVersion = written?.text.replace(/@\^.*/, '') ?? '';
    const [name = '', market = textAt(item, 'marketplace')?.text ?? own] = withoutVersion.split('@');
    const fault = (words: string) => invalid(manifest.path, written, `The dependency ${quote(name)} ${words}`);
    if (!name) return [];
    if (market === own) return isListed(name) ? [] : fault('is not in the marketplace');
    if (!market || allowed.includes(market)) return [];
    const why = `the marketplace lacks ${quote(market)} in "${ALLOWED_MARKETPLACES}"`;
    return {
      ...fault(`is not installed with the plugin, which loads only for users who have it: ${why}`),
      harm: 'other',
    };
  });
}

/** A hook that guards permissions and cannot be read takes the plugin down. Faults in other hooks do not. */
function hookFaults(hooks: Manifest): PluginFault[] {
  if (hooks.errors.length > 0 || hooks.root?.kind !== 'map') return [];
  return [...formFaults(hooks, 'claude-hooks'), ...misplacedGuards(hooks.path, hooks.root, 'inside "hooks"')];
}

function misplacedGuards(file: string, node: YamlNode | undefined, place: string): PluginFault[] {
  return entriesAt(node)
    .filter(({ key }) => GUARDING_EVENTS.includes(key.text))
    .map(({ key }) => invalid(file, key, `"${key.text}" belongs ${place}`));
}

function escapes({ folder, entry, files }: PluginSource, { path }: ShippedSkill): boolean {
  return (
    entry !== undefined &&
    !!linkOnTheWay(files, folder, path) &&
    !isInside(files.realPath(entry.top), files.realPath(path))
  );
}

function escapeFaults({ folder, entry }: PluginSource, skills: readonly ShippedSkill[]): PluginFault[] {
  return skills.flatMap(({ path }) => {
    const message = `A symlink leads ${relative(folder, path)} out of the marketplace`;
    return entry ? { ...invalid(entry.file, nodeAt(entry.node, 'source'), message), kind: 'path', harm: 'skills' } : [];
  });
}
