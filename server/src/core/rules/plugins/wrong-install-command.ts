import { editFile } from '../../base/changes.js';
import { groupBy } from '../../base/groups.js';
import { child, relative } from '../../base/paths.js';
import { joinWords, quote } from '../../base/wording.js';
import { manifestOwnerOf } from '../../documents/plugin-files.js';
import type { Library } from '../../project/library.js';
import { marketplaceNameIn, marketplaceOn, pluginHosts, pluginsAt, pluginsUnder } from '../../project/plugins.js';
import { projectOf } from '../../project/project.js';
import { defineRule, type Report, unsafeFix } from '../rule.js';
import { exampleSkill } from '../skills/examples.js';
import { MOST_RELATED, nearestTo, reportEach } from '../skills/reporting.js';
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
    const offered = marketplacesIn(library, owner);
    const speaksForFolder = path === (offered[0]?.file ?? pluginsAt(library, owner)[0]?.declaredAt.file);
    if (!speaksForFolder) return;
    const top = projectOf(library, owner);
    const reports =
      marketplacesIn(library, top).length === 0
        ? absentMarketplace(library, top, owner)
        : owner === top
          ? [...wrongMarketplaces(library, top), ...wrongPlugins(library, top)]
          : [];
    reportEach(context, reports, (report) => report);
  },
});

/** Each file once, though several hosts read it. */
function marketplacesIn(library: Library, top: string) {
  const read = pluginHosts.flatMap((host) => marketplaceOn(library, host, top) ?? []);
  return [...groupBy(read, ({ file }) => file).values()].map(([first]) => ({
    ...first,
    name: marketplaceNameIn(library, first.file) ?? '',
  }));
}

function atEach(
  top: string,
  [first, ...others]: readonly [Written, ...Written[]],
  message: string,
  meant: string[],
): Report {
  const file = child(top, 'README.md');
  const edits = (text: string) => [first, ...others].map(({ span }) => ({ span, text }));
  return {
    file,
    span: first.span,
    message,
    related: others.slice(0, MOST_RELATED).map(({ span }) => ({ file, span, message: 'Here too' })),
    fixes: meant.map((text) => unsafeFix(`Write ${quote(text)}`, editFile(file, ...edits(text)))),
  };
}

function wrongMarketplaces(library: Library, top: string): Report[] {
  const offered = marketplacesIn(library, top);
  const names = [...new Set(offered.map(({ name }) => name))];
  const entries = offered.flatMap((marketplace) => marketplace.entries);
  const repository = repositoryAddedIn(library, top)?.text;
  if (!repository || repository.startsWith('your-') || names.includes('')) return [];
  // A single plugin is often offered by its owner's collection, and keeps a marketplace for its own trials.
  const isCollection = entries.some(({ folder = top }) => folder !== top);
  if (!isCollection && !isRepositoryAt(library, top, repository)) return [];
  const wrong = installCommandsIn(library, top).filter(
    ({ plugin, marketplace }) =>
      entries.some(({ name }) => name === plugin.text) &&
      !names.includes(marketplace.text) &&
      isMadeOf(marketplace.text, [...repository.split('/'), ...names]),
  );
  const written = groupBy(
    wrong.map(({ marketplace }) => marketplace),
    ({ text }) => text,
  );
  const actual = joinWords(
    names.map((name) => quote(name)),
    'or',
  );
  return [...written].map(([text, uses]) =>
    atEach(top, uses, `The marketplace is named ${actual}, so an install from ${quote(text)} fails`, names),
  );
}

/** A guess at the name is like one that is known. Any other is a marketplace that users have already. */
function isMadeOf(written: string, known: readonly string[]): boolean {
  const guess = written.toLowerCase();
  return (
    !guess.endsWith('-official') &&
    known.map((name) => name.toLowerCase()).some((name) => name.includes(guess) || guess.includes(name))
  );
}

const STAND_IN = /(^|[-_.])(name|plugin|my|your|new|example|sample|hello|foo|xxx|id)($|[-_.])/i;

function wrongPlugins(library: Library, top: string): Report[] {
  const offered = marketplacesIn(library, top).filter(({ entries }) => entries.length > 0);
  const listed = offered.flatMap(({ entries }) => entries.map(({ name }) => name));
  const wrong = installCommandsIn(library, top).filter(
    ({ plugin, marketplace }) =>
      offered.some(({ name }) => name === marketplace.text) &&
      !listed.includes(plugin.text) &&
      !STAND_IN.test(plugin.text) &&
      // That one lacks its entry, which another rule says.
      !pluginsUnder(library, top).some(({ name, entries }) => name === plugin.text && entries.length === 0),
  );
  return [
    ...groupBy(
      wrong.map(({ plugin }) => plugin),
      ({ text }) => text,
    ),
  ].map(([text, uses]) => {
    const meant = nearestTo(text, listed);
    return atEach(
      top,
      uses,
      `The marketplace lists no plugin ${quote(text)}, so this install fails`,
      meant ? [meant] : [],
    );
  });
}

/** `folder` holds a plugin at the repository's top, or a marketplace further down. */
function absentMarketplace(library: Library, top: string, folder: string): Report[] {
  const added = repositoryAddedIn(library, top);
  if (!added) return [];
  const [below] = marketplacesIn(library, folder);
  const isInstalledFrom = installCommandsIn(library, top).some(({ marketplace }) => marketplace.text === below?.name);
  const isMeant = below ? isInstalledFrom : folder === top && isRepositoryAt(library, top, added.text);
  const where = below ? `: ${relative(top, below.file)} is not looked for` : '';
  return isMeant
    ? [atEach(top, [added], `The repository has no marketplace at its top, so this command fails${where}`, [])]
    : [];
}
