import { child } from '../../base/paths.js';
import { quote } from '../../base/wording.js';
import { isAgentPlugin } from '../../documents/plugin-files.js';
import { itemsAt, nodeAt, toValue } from '../../documents/yaml-tree.js';
import { marketplaceReader } from './marketplace.js';
import {
  agentPluginFaults,
  type Declaration,
  declarationOf,
  followPaths,
  formFaults,
  invalid,
  leadsOut,
  pluginNameOf,
  textAt,
} from './reading.js';
import { defaultFolders, ONE_LEVEL, type ScanRules, scanFolders } from './scan.js';
import type { PluginFault, PluginSupport } from './support.js';

const SCAN: ScanRules = { ...ONE_LEVEL, depth: Infinity, sortsWholePaths: true };
const NAME = { pattern: /^[a-zA-Z0-9.-]+$/, demand: 'may hold only ASCII letters, digits, dots and hyphens' };

export const copilotPlugins: PluginSupport = {
  manifests: ['.plugin/plugin.json', 'plugin.json', '.github/plugin/plugin.json', '.claude-plugin/plugin.json'],
  marketplaces: [
    'marketplace.json',
    '.plugin/marketplace.json',
    '.github/plugin/marketplace.json',
    '.claude-plugin/marketplace.json',
  ],
  impliedBy: [
    '.plugin/plugin.json',
    '.github/plugin/plugin.json',
    '.plugin/marketplace.json',
    '.github/plugin/marketplace.json',
  ],
  readsAgentPlugins: true,
  prefixesOnlyNamesakes: true,
  skipsSubmodules: true,
  hasNamedParts: true,
  readMarketplace: marketplaceReader({
    schema: 'copilot-marketplace',
    refusesBom: true,
    isRefusedWhole: true,
    ownName: NAME,
    entryName: NAME,
    refusedSteps: /^\.\/\//,
    bareSources: 'always',
    sourceKinds: ['github', 'url', 'git-subdir'],
    ownFaults: (marketplace) => [...emailFaults(marketplace), ...rootFaults(marketplace)],
  }),

  install(source) {
    const { folder, manifest, entry, files } = source;
    const isPortable = manifest !== undefined && isAgentPlugin(manifest);
    // It passes over a manifest that it cannot parse, and over the paths in an entry.
    const own = isPortable || manifest?.errors.length ? undefined : declarationOf(manifest);
    const listed =
      own && (toValue(nodeAt(own.node, 'skills')) ?? null) !== null ? followPaths(source, own, 'skills') : undefined;
    const unparsed = manifest?.errors.length
      ? formFaults(manifest, 'agent-plugin').map((fault) => ({ ...fault, harm: 'other' as const }))
      : [];
    const scanned = listed?.paths ?? (isPortable ? [child(folder, 'skills')] : defaultFolders(files, folder));
    return {
      name: entry?.name ?? pluginNameOf(source),
      faults: isPortable ? agentPluginFaults(manifest) : [...unparsed, ...(listed?.faults ?? [])],
      // One path that leads out of the plugin costs it all its skills.
      skills: leadsOut(folder, own) ? [] : scanFolders(files, scanned, SCAN),
      scanned,
      scan: SCAN,
    };
  },
};

const EMAIL = /^[\w'+-]+(\.[\w'+-]+)*@([a-z\d][a-z\d-]*\.)+[a-z]{2,}$/i;

function emailFaults({ file, node }: Declaration): PluginFault[] {
  const people = [nodeAt(node, 'owner'), ...itemsAt(node, 'plugins').map((entry) => nodeAt(entry, 'author'))];
  return people.flatMap((person) => {
    const email = textAt(person, 'email');
    return email?.text && !EMAIL.test(email.text)
      ? invalid(file, email, `${quote(email.text)} is not a plain ASCII email address`)
      : [];
  });
}

/** It makes `.//NAME` of each source, and takes that for a path out of the marketplace. */
function rootFaults({ file, node }: Declaration): PluginFault[] {
  const root = textAt(node, 'metadata', 'pluginRoot');
  return root?.text === './' ? [invalid(file, root, 'A "pluginRoot" at the top must be spelt "."', '.')] : [];
}
