// The commands by which a README tells users to get plugins.
import { basename } from '../../base/paths.js';
import type { Span } from '../../base/text.js';
import { textAt } from '../../hosts/plugins/reading.js';
import { defineQuery, type Library } from '../../project/library.js';
import { pluginsDeclaredIn, readmeIn } from '../../project/plugins.js';

export interface Written {
  readonly text: string;
  readonly span: Span;
}

export interface InstallCommand {
  readonly plugin: Written;
  readonly marketplace: Written;
}

/** Other programs, such as `agy-plugin`, read the names in their own way. */
const INSTALL = /(?<![\w-])plugins? (?:install|add) +["']?([\w.-]*\w)@([\w.-]*\w)(?![\w/<{$-])/dg;
const ADD = /\bplugins? marketplace add +["']?(?:\S*github(?:\.com)?[:/])?(\w[\w-]*\/[\w.-]*\w)(?![\w/.-]*\/\w)/dg;

function writtenIn(match: RegExpExecArray, group: number): Written {
  const [start, end] = match.indices?.[group] ?? [0, 0];
  return { text: match[group] ?? '', span: { start, end } };
}

/** Each `plugin install NAME@MARKETPLACE`. */
export const installCommandsIn = defineQuery((library, folder): readonly InstallCommand[] =>
  [...readmeIn(library, folder).matchAll(INSTALL)].map((match) => ({
    plugin: writtenIn(match, 1),
    marketplace: writtenIn(match, 2),
  })),
);

/** The `owner/name` on GitHub that the README adds as a marketplace, if it adds just one. */
export function repositoryAddedIn(library: Library, folder: string): Written | undefined {
  const added = [...readmeIn(library, folder).matchAll(ADD)]
    .map((match) => writtenIn(match, 1))
    .map(({ text, span }) => ({ text: text.toLowerCase().replace(/\.git$/, ''), span }));
  return added.every(({ text }) => text === added[0]?.text) ? added[0] : undefined;
}

/** By the name of the clone, or by what its plugins say of themselves. */
export function isRepositoryAt(library: Library, top: string, repository: string): boolean {
  const addresses = pluginsDeclaredIn(library, top).flatMap(({ manifests }) =>
    manifests.flatMap(({ root }) => textAt(root, 'repository')?.text.replace(/(\.git)?\/?$/, '') ?? []),
  );
  return (
    basename(top).toLowerCase().endsWith(basename(repository)) ||
    addresses.some((address) => address.toLowerCase().endsWith(repository))
  );
}
