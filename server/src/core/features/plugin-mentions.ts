// The paths in a plugin's JSON: its manifests, its marketplace, and the commands of hooks.

import { resolve } from '../base/paths.js';
import { manifestOwnerOf } from '../documents/plugin-files.js';
import { entriesAt, itemsAt, nodeAt, scalarAt, type YamlNode } from '../documents/yaml-tree.js';
import { PATH_ENDINGS } from '../hosts/plugins/claude-code.js';
import type { Library } from '../project/library.js';
import { manifestAt } from '../project/plugins.js';
import type { Mention } from './mentions.js';
import { pathsInPage, skillHolding } from './page-paths.js';
import { pathMention } from './value-mentions.js';

const HOLDS_COMMANDS = /(\bhooks\b[^/]*|\/hooks\/[^/]+|\/\.?mcp|\/\.claude\/settings(\.local)?)\.json$/;

export function isPluginJson(path: string): boolean {
  return HOLDS_COMMANDS.test(path) || manifestOwnerOf(path) !== undefined;
}

export function pluginMentions(library: Library, file: string): Mention[] {
  const inCommands = pathsInPage(library, file)
    .filter(({ exists, form, target }) => exists && (form === 'anchored' || skillHolding(library, target)))
    .map(
      (reference): Mention => ({ span: reference.span, subject: { kind: 'file', path: reference.target }, reference }),
    );
  const listed = listedPaths(library, file);
  const isListed = ({ span }: Mention) =>
    listed.some((one) => one.span.start <= span.start && span.start < one.span.end);
  return [...listed, ...inCommands.filter((mention) => !isListed(mention))];
}

/** A plugin silently loses a part that it lists and that has moved. */
function listedPaths(library: Library, file: string): Mention[] {
  const top = manifestOwnerOf(file);
  if (top === undefined) return [];
  const { text } = library.files.read(file);
  const { root } = manifestAt(library, file);
  const pathsIn = (node: YamlNode | undefined, base: string) =>
    [node, ...itemsAt(node)].flatMap((item) => (item?.kind === 'scalar' ? pathMention(library, text, item, base) : []));
  return [root, ...itemsAt(root, 'plugins')].flatMap((plugin) => {
    const source = scalarAt(plugin, 'source') ?? scalarAt(plugin, 'source', 'path');
    const parts = [
      ...Object.keys(PATH_ENDINGS).map((key) => nodeAt(plugin, key)),
      ...entriesAt(nodeAt(plugin, 'commands')).map(({ value }) => nodeAt(value, 'source')),
    ].flatMap((node) => pathsIn(node, resolve(top, source?.text ?? '.')));
    return [...pathsIn(source, top), ...parts];
  });
}
