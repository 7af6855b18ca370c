// Skills that an author has on disk, and that an install from the repository does not bring.
import { groupBy } from '../../base/groups.js';
import { ancestors, dirname, isInside, relative, resolve } from '../../base/paths.js';
import { count, quote } from '../../base/wording.js';
import { isKnownToBeTracked, submodulesIn } from '../../base/work-tree.js';
import { marketplaceTopOf } from '../../documents/plugin-files.js';
import { nodeAt } from '../../documents/yaml-tree.js';
import { titlesOf } from '../../hosts/index.js';
import { textsAt } from '../../hosts/plugins/reading.js';
import { folderHolding } from '../../index/targets.js';
import { isGitIgnored } from '../../project/ignoring.js';
import type { Library } from '../../project/library.js';
import {
  type InstalledPlugin,
  marketplaceOn,
  type Plugin,
  pluginsDeclaredIn,
  skillsOfPlugin,
} from '../../project/plugins.js';
import { isGitTop } from '../../project/project.js';
import type { RuleContext } from '../rule.js';
import { FILE_START, idsOf } from '../skills/reporting.js';
import { onTargetHosts, pluginsDescribedBy } from './faults.js';
import { isSamplePlugin } from './samples.js';

export function reportIgnored({ library, path, report }: RuleContext): void {
  for (const plugin of pluginsDescribedBy(library, path)) {
    const [first, ...others] = plugin.declaredAt.file === path ? ignoredIn(library, plugin) : [];
    if (first === undefined) continue;
    const rest = others.length > 0 ? ` and ${count(others.length, 'other')}` : '';
    report({
      span: plugin.declaredAt.span ?? FILE_START,
      severity: 'warning',
      message: `Git ignores ${quote(relative(plugin.folder, first), 200)}${rest}, which an install of ${quote(plugin.name)} from the repository then lacks`,
    });
  }
}

/** The topmost ignored folder or file on the way to each skill. */
function ignoredIn(library: Library, plugin: Plugin): string[] {
  const ignored = skillsOfPlugin(library, plugin).flatMap((skill) => {
    const steps = ancestors(skill, plugin.folder).slice(0, -1);
    const step = steps.findLast((one) => isGitIgnored(library, one, one !== skill));
    // Anthropic's skill-creator keeps its runs, and a copy of the skill, in NAME-workspace.
    if (step?.endsWith('-workspace') && step !== dirname(skill)) return [];
    const top = step && folderHolding(library, plugin.folder, '.git');
    // A file that was committed all the same is installed.
    return !step || (top && isKnownToBeTracked(library.files, top, skill)) ? [] : step;
  });
  return [...new Set(ignored)];
}

export function reportSubmodules({ library, path, report }: RuleContext): void {
  const top = marketplaceTopOf(path);
  // An entry of .gitmodules often outlives its submodule.
  const submodules = (top === undefined ? [] : submodulesIn(library.files, top)).filter(
    (folder) => library.files.list(folder)?.size === 0 || isGitTop(library, folder),
  );
  if (top === undefined || submodules.length === 0 || isSamplePlugin(library, top)) return;
  for (const plugin of pluginsDeclaredIn(library, top)) {
    const entry = plugin.entries.find(({ file }) => file === path);
    const losing = onTargetHosts(library, plugin).filter(
      ({ host }) => host.plugins?.skipsSubmodules && marketplaceOn(library, host, top)?.file === path,
    );
    for (const [submodule, same] of groupBy(losing, (one) =>
      submodules.find((folder) => needs(library, one, folder)),
    )) {
      if (!entry || submodule === undefined) continue;
      const hosts = same.map(({ host }) => host);
      report({
        span: nodeAt(entry.node, 'source')?.span ?? FILE_START,
        severity: 'warning',
        message: `The plugin ${quote(plugin.name)} needs the submodule ${quote(relative(top, submodule), 200)}, which an install from the repository lacks on ${titlesOf(hosts)}`,
        hosts: idsOf(hosts),
      });
    }
  }
}

/** Of one that is not checked out, only its place tells whether it has skills. */
function needs(
  { files }: Library,
  { plugin, skills, scanned, skillList }: InstalledPlugin,
  submodule: string,
): boolean {
  const listed = textsAt(skillList?.node).map(({ text }) => resolve(plugin.folder, text));
  const places = [plugin.folder, ...scanned, ...listed, ...skills.map(({ path }) => path)];
  const isAmongSkills = !files.list(submodule)?.size && scanned.includes(dirname(submodule));
  return isAmongSkills || places.some((place) => isInside(submodule, place));
}
