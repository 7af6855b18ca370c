// Reading a marketplace's entries. Hosts differ in a few rules.
import type { Files } from '../../base/files.js';
import { quote } from '../../base/wording.js';
import { itemsAt, nodeAt, toValue, type YamlNode } from '../../documents/yaml-tree.js';
import { followSource, PART_KEYS, type SourceRules, sourceKindFaults } from './entry-source.js';
import { bomFaults, type Declaration, formFaults, invalid, type NameRule, nameFaults, textAt } from './reading.js';
import type { Manifest, Marketplace, MarketplaceEntry, PluginFault } from './support.js';

interface MarketplaceRules extends SourceRules {
  readonly schema: string;
  /** An entry that departs from the schema stops only itself. */
  readonly keepsSoundEntries?: boolean;
  /** So does one with a bad name or an unknown kind of source, unless this is set. */
  readonly isRefusedWhole?: boolean;
  readonly refusesBom?: boolean;
  readonly ownName: NameRule;
  readonly entryName: NameRule;
  /** Of the marketplace as a whole, and of each entry. */
  ownFaults?(marketplace: Declaration): PluginFault[];
  entryFaults?(entry: Declaration): PluginFault[];
}

const CONTENT_KEYS = ['source', ...PART_KEYS];
const contentOf = (entry: YamlNode) => JSON.stringify(CONTENT_KEYS.map((key) => toValue(nodeAt(entry, key))));

export function marketplaceReader(rules: MarketplaceRules) {
  return (marketplace: Manifest, top: string, files: Files): Marketplace => {
    const { path: file, root } = marketplace;
    const form = formFaults(marketplace, rules.schema);
    const isOfEntry = ({ at }: (typeof form)[number]) =>
      rules.keepsSoundEntries && at[0] === 'plugins' && at.length > 1;
    const faults = [
      ...(rules.refusesBom ? bomFaults(marketplace) : []),
      ...form.filter((fault) => !isOfEntry(fault)),
      ...nameFaults({ file, node: root }, rules.ownName),
      ...(rules.ownFaults?.({ file, node: root }) ?? []),
    ];
    const pluginRoot = textAt(root, 'metadata', 'pluginRoot')?.text;
    const firstByName = new Map<string, YamlNode>();
    const entries = itemsAt(root, 'plugins').map((node, index): MarketplaceEntry => {
      const name = textAt(node, 'name');
      const own = [
        ...nameFaults({ file, node }, rules.entryName),
        ...sourceKindFaults({ file, node }, rules),
        ...(rules.entryFaults?.({ file, node }) ?? []),
      ];
      const earlier = name && firstByName.get(name.text);
      // A host that takes the first loses nothing by a mere repeat.
      if (name && earlier && (rules.isRefusedWhole || contentOf(earlier) !== contentOf(node)))
        own.push(invalid(file, name, `An earlier entry is named ${quote(name.text)} too`));
      if (name && !earlier) firstByName.set(name.text, node);
      if (rules.isRefusedWhole) faults.push(...own.splice(0));
      const { folder, fault } = followSource(files, { file, node, top, pluginRoot }, rules);
      const ofForm = form.filter((one) => isOfEntry(one) && one.at[1] === String(index));
      return {
        file,
        top,
        node,
        name: name?.text ?? '',
        folder,
        faults: [...ofForm, ...own, ...(fault ? [fault] : [])],
      };
    });
    return { faults, entries };
  };
}
