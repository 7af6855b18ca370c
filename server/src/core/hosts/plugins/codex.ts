import { child, relative } from '../../base/paths.js';
import { count, quote } from '../../base/wording.js';
import { isAgentPlugin } from '../../documents/plugin-files.js';
import { entriesAt, nodeAt } from '../../documents/yaml-tree.js';
import { marketplaceReader } from './marketplace.js';
import {
  ASCII_NAME,
  agentPluginFaults,
  bomFaults,
  type Declaration,
  declarationOf,
  followPaths,
  formFaults,
  invalid,
  linkOnTheWay,
  nameFaults,
  pluginNameOf,
  respellPath,
  textAt,
  textsAt,
} from './reading.js';
import { ONE_LEVEL, type ScanRules, scanFolders } from './scan.js';
import type { Manifest, PluginContents, PluginFault, PluginSource, PluginSupport } from './support.js';

const MANIFEST = '.codex-plugin/plugin.json';
export const CODEX_MARKETPLACE = '.agents/plugins/marketplace.json';

export const RESERVED_BY_CODEX = [
  'openai-curated',
  'openai-curated-remote',
  'openai-api-curated',
  'openai-bundled',
  'openai-bundled-alpha',
  'openai-primary-runtime',
  'created-by-me-remote',
];

const COPIED = { stopsAtRootSkill: false, followsLinkedFile: false, dropsLinks: true };
const SCAN: ScanRules = { ...ONE_LEVEL, ...COPIED, depth: 6, findsNestedSkills: true };
const AGENT_PLUGIN_SCAN: ScanRules = { ...ONE_LEVEL, ...COPIED, findsRootSkill: false };

export const codexPlugins: PluginSupport = {
  manifests: [MANIFEST, '.claude-plugin/plugin.json', '.cursor-plugin/plugin.json'],
  marketplaces: [CODEX_MARKETPLACE, '.claude-plugin/marketplace.json', '.cursor-plugin/marketplace.json'],
  impliedBy: [MANIFEST, CODEX_MARKETPLACE],
  readsAgentPlugins: true,
  skipsSubmodules: true,
  readMarketplace: marketplaceReader({
    schema: 'codex-marketplace',
    refusesBom: true,
    ownName: { pattern: /^[\w-]+$/, demand: 'may hold only ASCII letters, digits, "_" and "-"' },
    entryName: ASCII_NAME,
    refusedSteps: /^\.\/(\.?\/|\.$)/,
    bareSources: 'never',
    sourceKinds: ['local', 'url', 'git-subdir', 'npm'],
    ownFaults({ file, node }) {
      const name = textAt(node, 'name');
      return name && RESERVED_BY_CODEX.includes(name.text)
        ? [invalid(file, name, `The name ${quote(name.text)} is reserved for OpenAI`)]
        : [];
    },
    pathInSource(source) {
      const url = textAt(source, 'url');
      if (textAt(source, 'source')?.text === 'local') return textAt(source, 'path');
      return url?.text.startsWith('./') ? url : undefined;
    },
  }),
  install,
};

function install(source: PluginSource): PluginContents {
  const { folder, manifest, entry, files } = source;
  // An entry that says more than where the plugin lies stands in for a manifest.
  const standIn = entriesAt(entry?.node).some(({ key }) => !['name', 'source', 'policy'].includes(key.text));
  const declaration = declarationOf(manifest) ?? entry;
  const isPortable = manifest !== undefined && isAgentPlugin(manifest);
  const faults = manifest ? manifestFaults(source, manifest) : [];
  if (entry && !manifest && !standIn)
    faults.push(
      invalid(entry.file, nodeAt(entry.node, 'source'), `The plugin ${quote(entry.name)} has no ${MANIFEST}`),
    );

  const listed = declaration && !isPortable ? listedFolders(source, declaration) : undefined;
  const scanned = listed?.paths ?? [child(folder, 'skills')];
  const scan = isPortable ? AGENT_PLUGIN_SCAN : SCAN;
  const found = scanFolders(files, scanned, scan).map((skill) => ({
    skill,
    link: linkOnTheWay(files, folder, skill.path),
  }));
  const links = [...new Set(found.flatMap(({ link }) => link ?? []))];
  return {
    name: pluginNameOf(source),
    faults: [...faults, ...(listed?.faults ?? []), ...(declaration ? linkFaults(folder, declaration, links) : [])],
    skills: found.flatMap(({ skill, link }) => (link ? [] : skill)),
    scanned,
    scan,
    isPortable,
  };
}

function manifestFaults({ folder, entry, files }: PluginSource, manifest: Manifest): PluginFault[] {
  const { path: file, root: node } = manifest;
  const faults = [
    ...bomFaults(manifest),
    ...(isAgentPlugin(manifest)
      ? agentPluginFaults(manifest)
      : [...formFaults(manifest, 'codex-plugin'), ...nameFaults({ file, node }, ASCII_NAME)]),
  ];
  if (linkOnTheWay(files, folder, file)) faults.push(invalid(file, undefined, 'The manifest is a symlink'));
  const version = textAt(node, 'version');
  if (version && !/^[\w.+-]+$/.test(version.text.trim()))
    faults.push(invalid(file, version, 'The version must be ASCII letters, digits, ".", "+", "_" or "-"'));
  const name = pluginNameOf({ folder, manifest });
  if (entry && faults.length === 0 && entry.name !== name) {
    const message = `The entry is named ${quote(entry.name)}, and its plugin ${quote(name)}`;
    faults.push(invalid(entry.file, nodeAt(entry.node, 'name'), message, name));
  }
  return faults;
}

/** `paths` is undefined when none is spelt as Codex wants it, and `skills/` is scanned. */
function listedFolders(source: PluginSource, declaration: Declaration) {
  const written = textsAt(declaration.node, 'skills');
  const sound = written.filter(({ text }) => /^\.\/./.test(text) && !/(^|\/)\.\.(\/|$)/.test(text));
  const ignored = written
    .filter((path) => !sound.includes(path))
    .map((path): PluginFault => {
      const mended = respellPath(source, path.text);
      const message = `The path ${quote(path.text, 200)} in "skills" is ignored: it must start with "./" and name a folder inside the plugin`;
      const harm = mended === './skills' && sound.length === 0 ? 'other' : 'skills';
      return { ...invalid(declaration.file, path, message, mended === './' ? undefined : mended), kind: 'path', harm };
    });
  const { paths, faults } = followPaths(source, declaration, 'skills', sound);
  return { paths: sound.length > 0 ? paths : undefined, faults: [...ignored, ...faults] };
}

function linkFaults(folder: string, { file, node }: Declaration, [first, ...others]: readonly string[]): PluginFault[] {
  if (first === undefined) return [];
  const subject = others.length > 0 ? `and ${count(others.length, 'other')} are symlinks` : 'is a symlink';
  const message = `${quote(relative(folder, first), 200)} ${subject}, which an install does not copy`;
  return [{ ...invalid(file, nodeAt(node, 'skills') ?? nodeAt(node, 'name'), message), kind: 'path', harm: 'skills' }];
}
