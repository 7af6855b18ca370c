import { editFile } from '../../base/changes.js';
import { groupBy } from '../../base/groups.js';
import { relative } from '../../base/paths.js';
import type { Span } from '../../base/text.js';
import { quote } from '../../base/wording.js';
import { manifestOwnerOf } from '../../documents/plugin-files.js';
import type { Host } from '../../hosts/host.js';
import type { Library } from '../../project/library.js';
import {
  marketplaceNameIn,
  marketplaceOn,
  pluginHosts,
  pluginsAt,
  pluginsUnder,
  readmeFileIn,
} from '../../project/plugins.js';
import { projectOf } from '../../project/project.js';
import { defineRule, unsafeFix } from '../rule.js';
import { exampleSkill } from '../skills/examples.js';
import { hereToo, nearestTo, reportEach } from '../skills/reporting.js';
import { exampleMarketplace } from './examples.js';
import { installCommandsIn, isRepositoryAt, repositoryAddedIn, type Written } from './install-commands.js';
import { isSamplePlugin } from './samples.js';

const installingFrom = (marketplace: string) =>
  `=== README.md\n/plugin marketplace add acme/tools\n/plugin install office@${marketplace}\n` +
  exampleMarketplace({ name: 'office', source: './office' }) +
  exampleSkill({ folder: 'office/skills/pdf' });

export const wrongInstallCommand = defineRule({
  id: 'wrong-install-command',
  severity: 'warning',
  summary: "The README's command to install a plugin fails.",
  why: "After the `@` stands the `name` in `marketplace.json`, and not that of the repository or its owner. Before it stands the name of an entry. `marketplace add` needs a marketplace at the repository's top. A command for another marketplace, or with a stand-in such as `plugin-name`, is left alone.",
  example: { bad: installingFrom('tools'), good: installingFrom('acme') },
  kinds: ['manifest'],
  file(context) {
    const { library, path } = context;
    const owner = manifestOwnerOf(path);
    if (owner === undefined || isSamplePlugin(library, owner)) return;
    const [first] = marketplacesIn(library, owner);
    const speaksForFolder = path === (first?.file ?? pluginsAt(library, owner)[0]?.declaredAt.file);
    if (!speaksForFolder) return;
    const top = projectOf(library, owner);
    const file = readmeFileIn(library, top);
    const mistakes = groupBy(mistakesFor(library, top, owner), ({ message }) => message);
    reportEach(context, [...mistakes.values()], (same) => {
      const [{ span, message, meant }, ...others] = same;
      const mending = (text: string) => editFile(file, ...same.map((one) => ({ span: one.span, text })));
      return {
        file,
        span,
        message,
        related: hereToo(file, others),
        fixes: meant ? [unsafeFix(`Write ${quote(meant)}`, mending(meant))] : [],
      };
    });
  },
});

interface Mistake {
  readonly span: Span;
  readonly message: string;
  readonly meant?: string;
}

function marketplacesIn(library: Library, top: string, hosts: readonly Host[] = pluginHosts) {
  return hosts
    .flatMap((host) => marketplaceOn(library, host, top) ?? [])
    .map((marketplace) => ({ ...marketplace, name: marketplaceNameIn(library, marketplace.file) ?? '' }));
}

/** Those in the README at `top` that concern the marketplace or plugin in `folder`. */
function mistakesFor(library: Library, top: string, folder: string): Mistake[] {
  if (marketplacesIn(library, top).length === 0) return absentMarketplace(library, top, folder);
  if (folder !== top) return [];
  const repository = ownRepositoryAddedIn(library, top);
  return installCommandsIn(library, top).flatMap(({ hosts, plugin, marketplace }): Mistake | [] => {
    const offered = marketplacesIn(library, top, hosts);
    // A marketplace that is refused has a finding of its own.
    if (!offered[0] || offered[0].faults.length > 0) return [];
    const named = offered.filter(({ name }) => name === marketplace.text);
    const listed = named.flatMap(({ entries }) => entries.map(({ name }) => name));
    if (named.length > 0) return listed.includes(plugin.text) ? [] : unlisted(library, top, plugin, listed);
    const meant = offered.find(({ entries }) => entries.some(({ name }) => name === plugin.text))?.name;
    if (!meant || !repository || !isMadeOf(marketplace.text, `${repository} ${meant} plugins marketplace`)) return [];
    const message = `The marketplace is named ${quote(meant)}, so an install from ${quote(marketplace.text)} fails`;
    return { span: marketplace.span, message, meant };
  });
}

/** A single plugin is often offered by its owner's collection, and keeps a marketplace for its own trials. */
function ownRepositoryAddedIn(library: Library, top: string): string | undefined {
  const repository = repositoryAddedIn(library, top)?.text;
  if (!repository || repository.startsWith('your-')) return undefined;
  const entries = marketplacesIn(library, top).flatMap((marketplace) => marketplace.entries);
  const isCollection = entries.some(({ folder = top }) => folder !== top);
  return isCollection || isRepositoryAt(library, top, repository) ? repository : undefined;
}

/** A guess at the name has no word of its own. One that has is a marketplace that users know already. */
function isMadeOf(name: string, known: string): boolean {
  const wordsOf = (text: string) => text.toLowerCase().split(/[^a-z\d]+/);
  return wordsOf(name).every((word) => wordsOf(known).includes(word));
}

const STAND_IN = /^(plugin|skill)(-?\w)?$|^\w$|(^|[-_.])(name|my|your|new|example|sample|hello|foo|xxx|id)($|[-_.])/i;

function unlisted(library: Library, top: string, { text, span }: Written, listed: readonly string[]): Mistake | [] {
  if (STAND_IN.test(text)) return [];
  // That one lacks its entry, which another rule says.
  if (pluginsUnder(library, top).some(({ name, entries }) => name === text && entries.length === 0)) return [];
  const message = `The marketplace lists no plugin ${quote(text)}, so this install fails`;
  return { span, message, meant: nearestTo(text, listed) };
}

function absentMarketplace(library: Library, top: string, folder: string): Mistake[] {
  const added = repositoryAddedIn(library, top);
  if (!added) return [];
  const [below] = marketplacesIn(library, folder);
  const isMeant = below
    ? installCommandsIn(library, top).some(({ marketplace }) => marketplace.text === below.name)
    : folder === top && isRepositoryAt(library, top, added.text);
  const where = below ? `: ${relative(top, below.file)} is not looked for` : '';
  const message = `The repository has no marketplace at its top, so this command fails${where}`;
  return isMeant ? [{ span: added.span, message }] : [];
}
