// From Cursor's documentation and its published schemas.
import { child } from '../../base/paths.js';
import { isAgentPlugin } from '../../documents/plugin-files.js';
import { entryOf } from '../../documents/yaml-tree.js';
import { marketplaceReader } from './marketplace.js';
import {
  ASCII_NAME,
  agentPluginFaults,
  declarationOf,
  followPaths,
  formFaults,
  nameFaults,
  pluginNameOf,
  SMALL_NAME,
} from './reading.js';
import { defaultFolders, ONE_LEVEL, type ScanRules, scanFolders } from './scan.js';
import type { PluginSupport } from './support.js';

const MANIFEST = '.cursor-plugin/plugin.json';
const MARKETPLACE = '.cursor-plugin/marketplace.json';

/** How deep it looks is not documented, so no skill is said to lie too deep. */
const SCAN: ScanRules = { ...ONE_LEVEL, depth: Infinity };

export const cursorPlugins: PluginSupport = {
  manifests: [MANIFEST],
  marketplaces: [MARKETPLACE],
  impliedBy: [MANIFEST, MARKETPLACE],
  readsAgentPlugins: true,
  hasNamedParts: true,
  readMarketplace: marketplaceReader({
    schema: 'cursor-marketplace',
    keepsSoundEntries: true,
    ownName: ASCII_NAME,
    entryName: SMALL_NAME,
    bareSources: 'always',
    addsRootOnce: true,
  }),

  install(source) {
    const { folder, manifest, entry, files } = source;
    const name = pluginNameOf(source);
    if (manifest && isAgentPlugin(manifest)) {
      const scanned = [child(folder, 'skills')];
      return {
        name,
        faults: agentPluginFaults(manifest),
        skills: scanFolders(files, scanned, ONE_LEVEL),
        scanned,
        scan: ONE_LEVEL,
      };
    }
    const own = declarationOf(manifest);
    const listing = [own, entry].find((declaration) => entryOf(declaration?.node, 'skills'));
    const listed = listing && followPaths(source, listing, 'skills');
    const scanned = listed?.paths ?? defaultFolders(files, folder);
    const form = manifest && own ? [...formFaults(manifest, 'cursor-plugin'), ...nameFaults(own, SMALL_NAME)] : [];
    return {
      name,
      faults: [...form, ...(listed?.faults ?? [])],
      skills: scanFolders(files, scanned, SCAN),
      scanned,
      scan: SCAN,
    };
  },
};
