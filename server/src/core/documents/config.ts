import { parseYaml } from './yaml.js';
import { entriesAt, itemsAt, nodeAt, scalarAt, toValue, type YamlDocument, type YamlNode } from './yaml-tree.js';

export const CONFIG_NAME = 'skillglass.yaml';

const RULE_LEVELS = ['error', 'warning', 'info', 'off'] as const;
export type RuleLevel = (typeof RULE_LEVELS)[number];

/** What can be used of a skillglass.yaml. The invalid-config rule reports the rest. */
export interface Config {
  readonly yaml: YamlDocument;
  readonly hosts: readonly string[];
  readonly exclude: readonly string[];
  readonly rules: ReadonlyMap<string, RuleLevel>;
  /** Settings by host id, for every use of that host. An agent's own `options` override them. */
  readonly hostOptions: ReadonlyMap<string, Record<string, unknown>>;
}

export function parseConfig(text: string): Config {
  const yaml = parseYaml(text);
  const rules = new Map<string, RuleLevel>();
  for (const { key, value } of entriesAt(yaml.root, 'rules')) {
    const level = RULE_LEVELS.find((candidate) => candidate === scalarAt(value)?.text);
    if (level) rules.set(key.text, level);
  }
  const hostOptions = new Map(entriesAt(yaml.root, 'options').map(({ key, value }) => [key.text, recordOf(value)]));
  return {
    yaml,
    hosts: textsOf(nodeAt(yaml.root, 'hosts')),
    exclude: textsOf(nodeAt(yaml.root, 'exclude')),
    rules,
    hostOptions,
  };
}

export function textsOf(list: YamlNode | undefined): string[] {
  return itemsAt(list).flatMap((item) => scalarAt(item)?.text ?? []);
}

export function recordOf(map: YamlNode | undefined): Record<string, unknown> {
  return map?.kind === 'map' ? (toValue(map) as Record<string, unknown>) : {};
}
