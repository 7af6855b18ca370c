// Reading a marketplace's entries. Hosts differ in a few rules.
import { entryAt, type Files, isFolder } from '../../base/files.js';
import { dirname, isInside, relative, resolve } from '../../base/paths.js';
import { joinWords, quote } from '../../base/wording.js';
import { itemsAt, nodeAt, toValue, type YamlNode, type YamlScalar } from '../../documents/yaml-tree.js';
import {
  bomFaults,
  type Declaration,
  formFaults,
  invalid,
  type NameRule,
  nameFaults,
  spellPath,
  textAt,
} from './reading.js';
import type { Manifest, Marketplace, MarketplaceEntry, PluginFault } from './support.js';

export interface MarketplaceRules {
  readonly schema: string;
  /** An entry that departs from the schema stops only itself. */
  readonly keepsSoundEntries?: boolean;
  /** So does one with a bad name or an unknown kind of source, unless this is set. */
  readonly isRefusedWhole?: boolean;
  readonly refusesBom?: boolean;
  readonly ownName: NameRule;
  readonly entryName: NameRule;
  /** A source may be a bare path, which then starts from `metadata.pluginRoot`. */
  readonly bareSources: 'always' | 'with-plugin-root' | 'never';
  /** Needless steps in a source, such as the second of `././`, for which it is refused. */
  readonly refusedSteps?: RegExp;
  /** `pluginRoot` is not put before a source that starts with it already. */
  readonly addsRootOnce?: boolean;
  /** The kinds of `source` that it fetches. Absent where that is not known. */
  readonly remoteSources?: readonly string[];
  /** The path in a `source` that is a mapping, where the host takes one. */
  pathInSource?(source: YamlNode | undefined): YamlScalar | undefined;
  /** Of the marketplace as a whole, and of each entry. */
  ownFaults?(marketplace: Declaration): PluginFault[];
  entryFaults?(entry: Declaration): PluginFault[];
}

const CONTENT_KEYS = ['source', 'skills', 'commands', 'agents', 'hooks', 'mcpServers', 'lspServers', 'outputStyles'];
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
        ...sourceKindFaults(file, nodeAt(node, 'source'), rules),
        ...(rules.entryFaults?.({ file, node }) ?? []),
      ];
      const earlier = name && firstByName.get(name.text);
      // A host that takes the first loses nothing by a mere repeat.
      if (name && earlier && (rules.isRefusedWhole || contentOf(earlier) !== contentOf(node)))
        own.push(invalid(file, name, `An earlier entry is named ${quote(name.text)} too`));
      if (name && !earlier) firstByName.set(name.text, node);
      if (rules.isRefusedWhole) faults.push(...own.splice(0));
      const source = textAt(node, 'source') ?? rules.pathInSource?.(nodeAt(node, 'source'));
      const { folder, fault } = source ? followSource(files, { file, top, pluginRoot }, source, rules) : NOWHERE;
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

function sourceKindFaults(
  file: string,
  source: YamlNode | undefined,
  { remoteSources }: MarketplaceRules,
): PluginFault[] {
  if (source?.kind !== 'map' || !remoteSources || remoteSources.includes(textAt(source, 'source')?.text ?? ''))
    return [];
  const local = textAt(source, 'source')?.text === 'local' ? textAt(source, 'path')?.text : undefined;
  return [invalid(file, source, `The source must be a path, or of the kind ${joinWords(remoteSources, 'or')}`, local)];
}

const NOWHERE: { folder?: string; fault?: PluginFault } = {};

/** A source that is only spelt wrongly still gives the folder, so that its skills are told why they do not load. */
function followSource(
  files: Files,
  { file, top, pluginRoot }: { file: string; top: string; pluginRoot: string | undefined },
  source: YamlScalar,
  { bareSources, addsRootOnce, refusedSteps }: MarketplaceRules,
): typeof NOWHERE {
  const { text } = source;
  const isBare = text !== '.' && !text.startsWith('./');
  const root = resolve(top, pluginRoot ?? '.');
  const [fromTop, fromRoot] = [resolve(top, text), resolve(root, text)];
  const takesRoot = bareSources === 'always' || (bareSources !== 'never' && isBare);
  const usesRoot = pluginRoot !== undefined && takesRoot && !(addsRootOnce && isInside(root, fromTop));
  const [path, other] = usesRoot ? [fromRoot, fromTop] : [fromTop, fromRoot];
  const isThere = (folder: string) => isInside(top, folder) && (folder === top || isFolder(files, folder));
  const fault = (words: string, mended?: string) =>
    invalid(file, source, `The source ${quote(text, 200)} ${words}`, mended);
  const climbs = /(^|\/)\.\.(\/|$)/.test(text);
  if (bareSources !== 'always' && (climbs || (isBare && !usesRoot))) {
    // Sources start from the top, and people count from the marketplace's own file.
    const folder = [path, other, resolve(dirname(file), text)].find(isThere);
    const mended = folder && spellPath(top, folder);
    return { folder, fault: fault(climbs ? 'may not hold ".."' : 'must start with "./"', mended) };
  }
  if (isThere(path))
    return {
      folder: path,
      fault: refusedSteps?.test(text) ? fault('has a needless "." or "/"', spellPath(top, path)) : undefined,
    };
  if (isThere(other)) {
    const why = usesRoot ? 'is put before it' : 'does not apply to a source that starts with "./"';
    const mended = !usesRoot ? spellPath(top, other) : isInside(root, other) ? relative(root, other) : undefined;
    return { folder: other, fault: { ...fault(`does not exist: "pluginRoot" ${why}`, mended), kind: 'path' } };
  }
  const words = !isInside(top, path)
    ? 'leads out of the marketplace'
    : entryAt(files, path)?.kind === 'file'
      ? 'is a file, where a folder is needed'
      : 'does not exist';
  return { fault: { ...fault(words), kind: 'path' } };
}
