// What hosts do alike with a manifest: check its form, and follow its paths.
import { entryAt, type Files } from '../../base/files.js';
import { ancestors, basename, child, dirname, isInside, relative, resolve } from '../../base/paths.js';
import { quote } from '../../base/wording.js';
import { isInAbsentSubmodule } from '../../base/work-tree.js';
import { validate } from '../../documents/schemas/validate.js';
import { itemsAt, nodeAt, scalarAt, type YamlNode, type YamlScalar } from '../../documents/yaml-tree.js';
import type { Manifest, PluginFault, PluginSource } from './support.js';

const FILE_START = { start: 0, end: 0 };

/** A manifest, or an entry of a marketplace. */
export interface Declaration {
  readonly file: string;
  readonly node: YamlNode | undefined;
}

export function declarationOf(manifest: Manifest | undefined): Declaration | undefined {
  return manifest && { file: manifest.path, node: manifest.root };
}

export function invalid(file: string, node: YamlNode | undefined, message: string, mended?: string): PluginFault {
  return { kind: 'invalid', harm: 'fatal', file, span: node?.span ?? FILE_START, message, mended };
}

/** The first fault for which nothing of the plugin arrives. */
export function refusalAmong(faults: readonly PluginFault[]): PluginFault | undefined {
  return faults.find(({ harm }) => harm === 'fatal' || harm === 'astray');
}

/** With the path to the value at fault. `schema` is NAME in schemas/NAME.schema.json. */
export function formFaults({ path: file, root, errors }: Manifest, schema: string) {
  const problems =
    errors.length > 0 ? errors : root ? validate(schema, root) : [{ span: FILE_START, message: 'The file is empty' }];
  return problems.map((problem) => ({
    ...invalid(file, undefined, problem.message),
    span: problem.span,
    at: 'path' in problem ? (problem.path as readonly string[]) : [],
  }));
}

export function bomFaults({ path, hasBom }: Manifest): PluginFault[] {
  return hasBom ? [invalid(path, undefined, 'The file starts with a byte order mark')] : [];
}

export interface NameRule {
  readonly pattern: RegExp;
  /** Completes "The name …". */
  readonly demand: string;
}

export const ASCII_NAME: NameRule = {
  pattern: /^[A-Za-z0-9][\w.-]*$/,
  demand: 'may hold only ASCII letters, digits, ".", "_" and "-"',
};
export const SMALL_NAME: NameRule = {
  pattern: /^(?!.*(--|\.\.))[a-z0-9]([a-z0-9.-]*[a-z0-9])?$/,
  demand: 'may hold only small letters and digits, with single dots or hyphens between them',
};

export function nameFaults({ file, node }: Declaration, { pattern, demand }: NameRule): PluginFault[] {
  const name = textAt(node, 'name');
  if (!name?.text || pattern.test(name.text)) return [];
  const slug = name.text
    .toLowerCase()
    .match(/[a-z0-9]+/g)
    ?.join('-');
  return [invalid(file, name, `The name ${quote(name.text)} ${demand}`, slug)];
}

export function textAt(node: YamlNode | undefined, ...path: string[]): YamlScalar | undefined {
  const scalar = scalarAt(node, ...path);
  return typeof scalar?.value === 'string' ? scalar : undefined;
}

/** A value that is one text or a list of them. */
export function textsAt(node: YamlNode | undefined, ...path: string[]): YamlScalar[] {
  return [nodeAt(node, ...path), ...itemsAt(node, ...path)].flatMap((item) => textAt(item) ?? []);
}

export function pluginNameOf({
  folder,
  manifest,
  entry,
}: Pick<PluginSource, 'folder' | 'manifest'> & { entry?: { name: string } }): string {
  return textAt(manifest?.root, 'name')?.text || entry?.name || basename(folder);
}

export function agentPluginFaults(manifest: Manifest): PluginFault[] {
  const name = nameFaults({ file: manifest.path, node: manifest.root }, SMALL_NAME);
  return [...formFaults(manifest, 'agent-plugin'), ...name];
}

/** As every host takes a path in a manifest. */
export function spellPath(folder: string, path: string): string {
  return path === folder ? './' : `./${relative(folder, path)}`;
}

/** The same for what was written, where that names something in the plugin. */
export function respellPath({ folder, files }: PluginSource, text: string): string | undefined {
  const path = resolve(folder, text.replaceAll('\\', '/').replace(/^(\$\{\w+\}|\.\.)?\/+/, ''));
  return isInside(folder, path) && exists(files, path) ? spellPath(folder, path) : undefined;
}

/** Where each path under `key` leads, of those that lead to something of the right kind inside the plugin. */
export function followPaths(
  { folder, files, entry }: PluginSource,
  { file, node }: Declaration,
  key: string,
  written = textsAt(node, key),
): { paths: string[]; faults: PluginFault[] } {
  const paths: string[] = [];
  const faults: PluginFault[] = [];
  for (const { text, span } of written) {
    const [path, fromTop] = [resolve(folder, text), resolve(entry?.top ?? folder, text)];
    const fault = (words: string, meant?: string) =>
      faults.push({
        kind: 'path',
        harm: key === 'skills' ? 'skills' : 'other',
        file,
        span,
        message: `The path ${quote(text, 200)} in "${key}" ${words}`,
        mended: meant && spellPath(folder, meant),
      });
    if (!isInside(folder, path)) fault('leads out of the plugin');
    else if (key === 'skills' ? hasOnlyOtherParts(files, folder, path) : isUnusedPart(files, folder, key, path))
      continue;
    else if (!exists(files, path) && isInAbsentSubmodule(files, entry?.top ?? folder, path)) continue;
    else if (!exists(files, path) && isInside(folder, fromTop) && exists(files, fromTop))
      fault("does not exist: it starts from the plugin's folder, not the marketplace's", fromTop);
    else if (!exists(files, path)) fault(text.includes('*') ? 'is not taken as a pattern' : 'does not exist');
    else if (key !== 'skills' || files.list(path)) paths.push(path);
    else fault('is a file, where a folder is needed', basename(path) === 'SKILL.md' ? dirname(path) : undefined);
  }
  return { paths, faults };
}

export function leadsOut(folder: string, declaration: Declaration | undefined): boolean {
  return textsAt(declaration?.node, 'skills').some(({ text }) => !isInside(folder, resolve(folder, text)));
}

/** Generators write the usual folder into every manifest, and a plugin of commands or subagents loses nothing by it. */
function hasOnlyOtherParts(files: Files, folder: string, path: string): boolean {
  const entries = files.list(folder);
  return (
    path === child(folder, 'skills') &&
    !entries?.has('skills') &&
    ['commands', 'agents', 'hooks', '.mcp.json'].some((part) => entries?.has(part))
  );
}

/** Likewise for the usual folder of another part, which Git drops while it is empty, unless it lies beside the manifest. */
function isUnusedPart(files: Files, folder: string, key: string, path: string): boolean {
  return (
    path === child(folder, key) && ![path, child(folder, `.claude-plugin/${key}`)].some((one) => entryAt(files, one))
  );
}

function exists(files: Files, path: string): boolean {
  return (entryAt(files, path)?.kind ?? 'dangling') !== 'dangling';
}

/** The first symlink on the way from a folder down to a path. */
export function linkOnTheWay(files: Files, folder: string, path: string): string | undefined {
  return ancestors(path, folder).findLast((step) => step !== folder && entryAt(files, step)?.isLink);
}

/** The Markdown files at or below each path. */
export function markdownUnder(files: Files, paths: readonly string[]): { file: string; steps: string[] }[] {
  const below = (path: string, steps: string[]): { file: string; steps: string[] }[] =>
    [...(files.list(path) ?? [])].flatMap(([name, { kind, isLink }]) => {
      if (kind === 'folder') return isLink ? [] : below(child(path, name), [...steps, name]);
      return kind === 'file' && name.endsWith('.md')
        ? [{ file: child(path, name), steps: [...steps, name.slice(0, -3)] }]
        : [];
    });
  return paths.flatMap((path) =>
    path.endsWith('.md') ? [{ file: path, steps: [basename(path).slice(0, -3)] }] : below(path, []),
  );
}
