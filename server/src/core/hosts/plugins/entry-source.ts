// Where the `source` of a marketplace's entry leads.
import { entryAt, type Files, isFile, isFolder } from '../../base/files.js';
import { child, dirname, isInside, relative, resolve } from '../../base/paths.js';
import { joinWords, quote } from '../../base/wording.js';
import { isInAbsentSubmodule } from '../../base/work-tree.js';
import { parseJson } from '../../documents/json.js';
import { manifestOwnerOf, PLUGIN_MANIFESTS } from '../../documents/plugin-files.js';
import { entryOf, nodeAt, type YamlNode, type YamlScalar } from '../../documents/yaml-tree.js';
import { type Declaration, invalid, spellPath, textAt } from './reading.js';
import type { PluginFault } from './support.js';

export interface SourceRules {
  /** A source may be a bare path, which then starts from `metadata.pluginRoot`. */
  readonly bareSources: 'always' | 'with-plugin-root' | 'never';
  /** Needless steps in a source, such as the second of `././`, for which it is refused. */
  readonly refusedSteps?: RegExp;
  /** `pluginRoot` is not put before a source that starts with it already. */
  readonly addsRootOnce?: boolean;
  /** The kinds of a `source` that is a mapping. Absent where they are not known. */
  readonly sourceKinds?: readonly string[];
  /** The path in such a mapping, where the host takes one. */
  pathInSource?(source: YamlNode | undefined): YamlScalar | undefined;
}

/** The keys by which an entry adds to its plugin. */
export const PART_KEYS = ['skills', 'commands', 'agents', 'hooks', 'mcpServers', 'lspServers', 'outputStyles'];

export function sourceKindFaults({ file, node }: Declaration, { sourceKinds }: SourceRules): PluginFault[] {
  const source = nodeAt(node, 'source');
  if (source?.kind !== 'map' || !sourceKinds || sourceKinds.includes(textAt(source, 'source')?.text ?? '')) return [];
  const isRemote = entryOf(source, 'url') ?? entryOf(source, 'repo');
  const message = `The source must be a path, or have a "source" of ${joinWords(sourceKinds, 'or')}`;
  return [invalid(file, source, message, isRemote ? undefined : textAt(source, 'path')?.text)];
}

interface Followed {
  readonly folder?: string;
  readonly fault?: PluginFault;
}

interface ListedAt extends Declaration {
  readonly top: string;
  readonly pluginRoot: string | undefined;
}

/** A source that is wrong still gives the folder that was meant, so that its skills are told why they do not load. */
export function followSource(files: Files, entry: ListedAt, rules: SourceRules): Followed {
  const { file, node, top } = entry;
  const source = textAt(node, 'source') ?? rules.pathInSource?.(nodeAt(node, 'source'));
  if (!source) return {};
  const followed = locate(files, entry, source, rules);
  if (!followed.folder || followed.fault || holdsPlugin(files, followed.folder, node)) return followed;
  const folder = pluginNear(files, followed.folder, textAt(node, 'name')?.text ?? '');
  if (!folder || !isInside(top, folder)) return followed;
  const meant = spellPath(top, folder);
  const message = `The source ${quote(source.text, 200)} holds no plugin: that lies in ${quote(meant, 200)}`;
  return {
    folder,
    fault: { ...invalid(file, source, message, entry.pluginRoot ? undefined : meant), kind: 'path', harm: 'astray' },
  };
}

const USUAL_PARTS = ['skills', 'SKILL.md', 'commands', 'agents', 'hooks', '.mcp.json', '.lsp.json', 'output-styles'];

/** An empty folder may be a submodule. */
function holdsPlugin(files: Files, folder: string, entry: YamlNode | undefined): boolean {
  const names = files.list(folder);
  if (!names?.size || USUAL_PARTS.some((name) => names.has(name))) return true;
  return manifestsIn(files, folder).length > 0 || PART_KEYS.some((key) => entryOf(entry, key));
}

/** The plugin of that name just above the source, or in a usual place below it. */
function pluginNear(files: Files, source: string, name: string): string | undefined {
  const isNamed = (manifest: string) => textAt(parseJson(files.read(manifest).text).root, 'name')?.text === name;
  return ['..', name, 'plugin', `plugins/${name}`, `packages/${name}`]
    .map((path) => resolve(source, path))
    .find((folder) => manifestsIn(files, folder).some(isNamed));
}

/** Not those of the folder above, such as the `plugin.json` in `.codex-plugin`. */
function manifestsIn(files: Files, folder: string): string[] {
  const paths = PLUGIN_MANIFESTS.map((name) => child(folder, name));
  return paths.filter((path) => manifestOwnerOf(path) === folder && isFile(files, path));
}

function locate(
  files: Files,
  { file, top, pluginRoot }: ListedAt,
  source: YamlScalar,
  { bareSources, addsRootOnce, refusedSteps }: SourceRules,
): Followed {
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
  if (isInAbsentSubmodule(files, top, path)) return {};
  const words = !isInside(top, path)
    ? 'leads out of the marketplace'
    : entryAt(files, path)?.kind === 'file'
      ? 'is a file, where a folder is needed'
      : 'does not exist';
  return { fault: { ...fault(words), kind: 'path' } };
}
