import { editFile } from '../../base/changes.js';
import { quote } from '../../base/wording.js';
import { replaceScalar } from '../../documents/yaml-spelling.js';
import { textAt } from '../../hosts/plugins/reading.js';
import type { Library } from '../../project/library.js';
import { declarationsOf, manifestIn, marketplacesAround, type Plugin, pluginHosts } from '../../project/plugins.js';
import { defineRule, unsafeFix } from '../rule.js';
import { exampleSkill } from '../skills/examples.js';
import { reportEach, shownFrom } from '../skills/reporting.js';
import { exampleManifest, exampleMarketplace } from './examples.js';
import { pluginsDescribedBy } from './faults.js';
import { isLeftover } from './leftovers.js';

const listedAs = (version: string) =>
  exampleMarketplace({ name: 'office', source: './', version }) +
  exampleManifest({ version: '1.1.0' }) +
  exampleSkill();

export const versionMismatch = defineRule({
  id: 'version-mismatch',
  severity: 'warning',
  summary: "A plugin's manifests and entries give different versions.",
  why: 'Users get an update when the version changes, and each host reads its own manifest, whatever the entry says. A version that was raised in one place leaves some users on the old skills, or shows them a version that they do not get. It is info where only one is a date, in a plugin that its marketplace passes over, in a marketplace that was copied in with a plugin, and in the manifest for a host that no marketplace offers the plugin to.',
  example: { bad: listedAs('1.0.0'), good: listedAs('1.1.0') },
  kinds: ['manifest'],
  file(context) {
    const { library, path } = context;
    const differing = pluginsDescribedBy(library, path).flatMap((plugin) => {
      const [first, ...others] = declarationsOf(plugin).flatMap(({ file, node }) => {
        const version = textAt(node, 'version');
        // A stamp for Codex changes with each build, and brings the update by itself.
        return version && !version.text.includes('+codex.') ? { file, version } : [];
      });
      if (!first) return [];
      // What follows a plus sign names a build, not a version.
      const differs = (text: string) => text.split('+')[0] !== first.version.text.split('+')[0];
      return others
        .filter(({ file, version }) => file === path && differs(version.text))
        .map(({ version }) => ({ plugin, version, first }));
    });
    reportEach(context, differing, ({ plugin, version, first }) => ({
      span: version.span,
      severity:
        bringsNoUpdate(library, plugin, path) || isDate(version.text) !== isDate(first.version.text)
          ? 'info'
          : 'warning',
      message: `The plugin ${quote(plugin.name)} is version ${quote(version.text)} here, and ${quote(first.version.text)} in ${shownFrom(library, path, first.file)}`,
      related: [{ file: first.file, span: first.version.span, message: 'The other version' }],
      fixes: [
        unsafeFix(`Write ${quote(first.version.text)}`, editFile(path, replaceScalar(version, first.version.text))),
      ],
    }));
  },
});

function bringsNoUpdate(library: Library, plugin: Plugin, file: string): boolean {
  // Updates come through a marketplace, so the version of a plugin that it does not list brings none.
  const around = pluginHosts.flatMap((host) => marketplacesAround(library, host, plugin.folder));
  if (plugin.entries.length === 0 && around.some(({ entries }) => entries.length > 0)) return true;
  const readers = pluginHosts.filter(
    (host) =>
      manifestIn(library, host, plugin.folder)?.path === file ||
      marketplacesAround(library, host, plugin.folder).some((one) => one.file === file),
  );
  return readers.length > 0 && readers.every((host) => isLeftover(library, host, file, plugin));
}

const isDate = (version: string) => /^20\d\d\D/.test(version);
