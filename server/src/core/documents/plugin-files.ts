// The files that describe plugins, by their place in a plugin or at a marketplace's top.
import { scalarAt, type YamlDocument, type YamlNode } from './yaml-tree.js';

/** Agent Plugins 1.0, and Copilot's older form. */
export const AGENT_PLUGIN = 'plugin.json';

/** Where people who know Claude Code's layout put Codex's. No host reads it. */
export const MISPLACED_MARKETPLACE = '.codex-plugin/marketplace.json';

/** With NAME in schemas/NAME.schema.json. A longer path comes before one that it ends in. */
const SCHEMAS = Object.entries({
  '.claude-plugin/plugin.json': 'claude-plugin',
  '.claude-plugin/marketplace.json': 'claude-marketplace',
  '.codex-plugin/plugin.json': 'codex-plugin',
  [MISPLACED_MARKETPLACE]: undefined,
  '.agents/plugins/marketplace.json': 'codex-marketplace',
  '.cursor-plugin/plugin.json': 'cursor-plugin',
  '.cursor-plugin/marketplace.json': 'cursor-marketplace',
  '.github/plugin/plugin.json': undefined,
  '.github/plugin/marketplace.json': 'copilot-marketplace',
  '.plugin/plugin.json': undefined,
  '.plugin/marketplace.json': 'copilot-marketplace',
  'gemini-extension.json': 'gemini-extension',
  [AGENT_PLUGIN]: 'agent-plugin',
});

export const PLUGIN_MANIFESTS = SCHEMAS.map(([place]) => place).filter((place) => place.endsWith('plugin.json'));

export const MANIFEST_NAME = /^(plugin|marketplace|gemini-extension)\.json$/;

function formOf(path: string) {
  return SCHEMAS.find(([place]) => path.endsWith(`/${place}`));
}

/** The folder that a manifest or marketplace describes. Undefined for any other file. */
export function manifestOwnerOf(path: string): string | undefined {
  const form = formOf(path);
  return form && (path.slice(0, -form[0].length - 1) || '/');
}

export function isMarketplace(path: string): boolean {
  return path.endsWith('/marketplace.json');
}

/** Undefined for any other file. */
export function marketplaceTopOf(path: string): string | undefined {
  return isMarketplace(path) ? manifestOwnerOf(path) : undefined;
}

/** A plugin.json at the top may be any other program's. */
export function manifestSchemaOf(path: string, root: YamlNode | undefined): string | undefined {
  const [place, schema] = formOf(path) ?? [];
  return place !== AGENT_PLUGIN || isAgentPlugin({ root }) ? schema : undefined;
}

export function isAgentPlugin({ root }: Pick<YamlDocument, 'root'>): boolean {
  return scalarAt(root, '$schema')?.text.startsWith('https://agent-plugins.org/schemas/') === true;
}
