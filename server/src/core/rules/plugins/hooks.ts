import { entriesAt, itemsAt, type YamlNode, type YamlScalar } from '../../documents/yaml-tree.js';

/** The texts that hooks run, at any depth below a node, whichever host's form they have. */
export function commandsIn(
  node: YamlNode | undefined,
  keys = /^(command|args|bash)$/,
  isCommand = false,
): YamlScalar[] {
  if (!node || node.isAlias) return [];
  if (node.kind === 'scalar') return isCommand ? [node] : [];
  return [
    ...itemsAt(node).flatMap((item) => commandsIn(item, keys, isCommand)),
    ...entriesAt(node).flatMap(({ key, value }) => commandsIn(value, keys, keys.test(key.text))),
  ];
}
