import { child, dirname } from '../../base/paths.js';
import { quote } from '../../base/wording.js';
import { isMarketplace } from '../../documents/plugin-files.js';
import { textAt } from '../../hosts/plugins/reading.js';
import type { Library } from '../../project/library.js';
import { manifestAt, marketplacesAround, type Plugin, readmeIn } from '../../project/plugins.js';
import { defineRule } from '../rule.js';
import { exampleSkill } from '../skills/examples.js';
import { FILE_START, shownFrom } from '../skills/reporting.js';
import { exampleManifest, exampleMarketplace } from './examples.js';
import { pluginsDescribedBy } from './faults.js';
import { hasOwnInstaller, isForgotten } from './passed-over.js';

const plugin = (name: string, skill: string) =>
  exampleManifest({ name }, `plugins/${name}/.claude-plugin/plugin.json`) +
  exampleSkill({ folder: `plugins/${name}/skills/${skill}` });
const listing = (...names: string[]) =>
  exampleMarketplace(...names.map((name) => ({ name, source: `./plugins/${name}` }))) +
  plugin('office', 'pdf') +
  plugin('legal', 'sign');

export const unlistedPlugin = defineRule({
  id: 'unlisted-plugin',
  severity: 'warning',
  summary: 'A plugin lies among those of a marketplace, and no entry lists it.',
  why: "Users install from the marketplace's entries, and cannot get a plugin that has none. A plugin inside a listed one, with a marketplace or an installer of its own, or in a folder from which the marketplace lists none, is left alone. So is one whose description or README opens by saying that it is deprecated or unpublished. It is a warning if a README installs it from this marketplace, if another host lists it and reads another of its manifests, or if the marketplace has no README and leaves out no other. Otherwise it is info.",
  example: { bad: listing('office'), good: listing('office', 'legal') },
  kinds: ['manifest'],
  file({ library, path, report }) {
    const [described] = isMarketplace(path) ? [] : pluginsDescribedBy(library, path);
    if (!described) return;
    const { name, folder, hosts, entries, declaredAt } = described;
    for (const host of hosts) {
      // When no marketplace lists it, that is said once.
      const isTold =
        entries.length === 0
          ? path === declaredAt.file
          : host.plugins?.impliedBy.some((own) => child(folder, own) === path);
      const marketplace = marketplacesAround(library, host, dirname(folder)).find(({ isOwn }) => isOwn);
      if (!isTold || !marketplace || marketplace.faults.length > 0) continue;
      const listed = marketplace.entries;
      const isListed = marketplacesAround(library, host, folder).some(
        (one) => one.isOwn && one.entries.some((entry) => entry.folder === folder || entry.name === name),
      );
      const hasListedSibling = listed.some(
        (entry) => entry.folder && entry.folder !== entry.top && dirname(entry.folder) === dirname(folder),
      );
      if (
        isListed ||
        !hasListedSibling ||
        isWithdrawn(library, described) ||
        hasOwnInstaller(library, folder) ||
        (marketplace.byFolder.has(dirname(folder)) && dirname(folder) !== listed[0]?.top)
      )
        continue;
      report({
        severity: isForgotten(library, host, described, marketplace) ? 'warning' : 'info',
        span: textAt(manifestAt(library, path).root, 'name')?.span ?? FILE_START,
        message: `No entry of ${shownFrom(library, path, marketplace.file)} lists the plugin ${quote(name)}, so ${host.title} cannot install it from there`,
        hosts: [host.id],
        related: [{ file: marketplace.file, message: 'The marketplace' }],
      });
      return;
    }
  },
});

/** As a label or of the plugin itself: one that "finds deprecated calls" is in use. */
const WITHDRAWN =
  /(^[^\p{L}\n]*|[([] ?|\b(status\W+|plugin (is|has been) (now )?))(deprecated|archived|retired|unpublished|unlisted|discontinued)(?! (?!in\b|as\b|and\b|since\b)\p{L})/imu;

function isWithdrawn(library: Library, { folder, description }: Plugin): boolean {
  return WITHDRAWN.test(`${description ?? ''}\n${readmeIn(library, folder).slice(0, 500)}`);
}
