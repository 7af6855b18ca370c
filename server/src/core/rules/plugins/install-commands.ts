// The commands by which a README tells users to get plugins.
import { child } from '../../base/paths.js';
import type { Span } from '../../base/text.js';
import { sharedGitFolderOf } from '../../base/work-tree.js';
import type { Host } from '../../hosts/host.js';
import { requireHost } from '../../hosts/index.js';
import { textAt } from '../../hosts/plugins/reading.js';
import type { Library } from '../../project/library.js';
import { regionIn } from '../../project/pages.js';
import { pluginsAt, readmeFileIn, readmeIn } from '../../project/plugins.js';

export interface Written {
  readonly text: string;
  readonly span: Span;
}

export interface InstallCommand {
  /** Those that take a command which starts so. */
  readonly hosts: readonly Host[];
  readonly plugin: Written;
  readonly marketplace: Written;
}

const HOSTS_BY_START: Record<string, string[]> = {
  '/': ['claude-code', 'copilot'],
  'claude ': ['claude-code'],
  'codex ': ['codex'],
  'copilot ': ['copilot'],
};

const START = String.raw`(?<![\w-])(${Object.keys(HOSTS_BY_START).join('|')})plugin `;
const ARGUMENT = String.raw` +(?:(?:--scope|-s)[ =]\w+ +)?["']?`;
const NAME = String.raw`([\w.-]{0,99}\w)`;
const ON_GITHUB = String.raw`(?:https://|git@)?(?:github(?:\.com)?[:/])?(\w[\w-]{0,99}/[\w.-]{0,99}\w)(?![\w.-]*/\w)`;
const INSTALL = new RegExp(String.raw`${START}(?:install|add)${ARGUMENT}${NAME}@${NAME}(?![\w/<{$-])`, 'dg');
const ADD = new RegExp(`${START}marketplace add${ARGUMENT}${ON_GITHUB}`, 'dg');

function commandsIn(library: Library, folder: string, pattern: RegExp): RegExpExecArray[] {
  const file = readmeFileIn(library, folder);
  return [...readmeIn(library, folder).matchAll(pattern)].filter(
    ({ index }) => regionIn(library, file, index)?.kind !== 'comment',
  );
}

function writtenIn(match: RegExpExecArray, group: number): Written {
  const [start, end] = match.indices?.[group] ?? [0, 0];
  return { text: match[group] ?? '', span: { start, end } };
}

/** Each `plugin install NAME@MARKETPLACE`. */
export function installCommandsIn(library: Library, folder: string): InstallCommand[] {
  return commandsIn(library, folder, INSTALL).map((match) => ({
    hosts: HOSTS_BY_START[match[1] ?? '']?.map(requireHost) ?? [],
    plugin: writtenIn(match, 2),
    marketplace: writtenIn(match, 3),
  }));
}

/** The `owner/name` on GitHub that the README adds as a marketplace, if it adds just one. In small letters. */
export function repositoryAddedIn(library: Library, folder: string): Written | undefined {
  const added = commandsIn(library, folder, ADD)
    .map((match) => writtenIn(match, 2))
    .map(({ text, span }) => ({ text: text.toLowerCase().replace(/\.git$/, ''), span }));
  return added.every(({ text }) => text === added[0]?.text) ? added[0] : undefined;
}

/** By Git's remotes, or by what the plugin at the top says of itself. */
export function isRepositoryAt(library: Library, top: string, repository: string): boolean {
  const { files } = library;
  const remotes = files.read(child(sharedGitFolderOf(files, top), 'config')).text.split('[submodule')[0] ?? '';
  const declared = pluginsAt(library, top).flatMap(({ manifests }) =>
    manifests.flatMap(({ root }) => textAt(root, 'repository')?.text ?? []),
  );
  const addresses = [remotes, ...declared].join('\n').toLowerCase();
  return [...addresses.matchAll(/github\.com[:/]([\w-]+\/[\w.-]+)/g)].some(
    ([, name]) => name === repository || name === `${repository}.git`,
  );
}
