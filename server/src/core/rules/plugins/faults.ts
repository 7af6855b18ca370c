// What hosts hold against a manifest, a marketplace or a file of hooks, as one report for each mistake.
import { editFile } from '../../base/changes.js';
import { groupBy } from '../../base/groups.js';
import { child, dirname, isInside, resolve } from '../../base/paths.js';
import { quote } from '../../base/wording.js';
import { isMarketplace, manifestOwnerOf } from '../../documents/plugin-files.js';
import type { Host } from '../../hosts/host.js';
import { titlesOf } from '../../hosts/index.js';
import type { PluginFault } from '../../hosts/plugins/support.js';
import { kindOf } from '../../index/subjects.js';
import { governingConfig } from '../../index/targets.js';
import { defineQuery, type Library } from '../../project/library.js';
import {
  type InstalledPlugin,
  installedOn,
  marketplaceOn,
  type Plugin,
  pluginHosts,
  pluginsAround,
  pluginsAt,
  pluginsDeclaredIn,
} from '../../project/plugins.js';
import { type Report, type RuleContext, unsafeFix } from '../rule.js';
import { idsOf, reportEach } from '../skills/reporting.js';
import { isLeftover } from './leftovers.js';
import { isSamplePlugin } from './samples.js';

/** The plugins that a manifest, marketplace or file of hooks says something of. */
export function pluginsDescribedBy(library: Library, path: string): readonly Plugin[] {
  const owner = manifestOwnerOf(path);
  if (isSamplePlugin(library, owner ?? dirname(path))) return [];
  if (owner === undefined) return pluginsAround(library, dirname(path));
  const plugins = (isMarketplace(path) ? pluginsDeclaredIn : pluginsAt)(library, owner);
  // An empty folder is a submodule that is not checked out.
  return plugins.filter(({ folder }) => library.files.list(folder)?.size !== 0);
}

export function isNamedTarget(library: Library, host: Host, folder: string): boolean {
  return (library.hosts ?? governingConfig(library, folder).hosts).includes(host.id);
}

function isTarget(library: Library, host: Host, folder: string, isOwn: boolean): boolean {
  return (isOwn && !library.hosts) || isNamedTarget(library, host, folder);
}

/** On the plugin's own hosts, and on other target hosts that read it. */
export function onTargetHosts(library: Library, { key, folder, hosts }: Plugin): InstalledPlugin[] {
  const targets = pluginHosts.filter((host) => isTarget(library, host, folder, hosts.includes(host)));
  return targets.flatMap((host) => installedOn(library, host, key) ?? []);
}

interface HostFault extends PluginFault {
  readonly host: Host;
  readonly stopsMarketplace?: boolean;
  /** The path is wrong, but a scan finds the skill that it was meant for. */
  readonly losesNothing?: boolean;
  readonly isOfLeftover?: boolean;
}

const faultsIn = defineQuery((library, path): readonly HostFault[] => {
  const top = manifestOwnerOf(path);
  const ofMarketplace = (top === undefined || isSamplePlugin(library, top) ? [] : pluginHosts).flatMap((host) => {
    const isAsked =
      top !== undefined && isMarketplace(path) && isTarget(library, host, top, ownsFile(library, host, top, path));
    const marketplace = isAsked ? marketplaceOn(library, host, top) : undefined;
    if (top === undefined || marketplace?.file !== path) return [];
    const isOfLeftover = isLeftover(library, host, path);
    return [
      ...marketplace.faults.map((fault) => ({ ...fault, host, isOfLeftover, stopsMarketplace: true })),
      ...marketplace.entries.flatMap(({ faults }) => faults.map((fault) => ({ ...fault, host, isOfLeftover }))),
    ];
  });
  const ofPlugins = pluginsDescribedBy(library, path).flatMap((plugin) =>
    onTargetHosts(library, plugin).flatMap(({ host, faults, skills }) =>
      faults
        .filter(({ file }) => isCheckedWith(library, file, path, plugin))
        .map((fault) => {
          const meant = fault.harm === 'skills' && fault.mended && resolve(plugin.folder, fault.mended);
          const losesNothing = !!meant && skills.some((skill) => isInside(meant, skill.path));
          return { ...fault, host, losesNothing, isOfLeftover: isLeftover(library, host, path, plugin) };
        }),
    ),
  );
  return [...ofMarketplace, ...ofPlugins];
});

/** The name is asked first, so that a host that is no target never reads another's marketplace. */
function ownsFile(library: Library, host: Host, top: string, path: string): boolean {
  const isOwnName = host.plugins?.impliedBy.some((own) => child(top, own) === path);
  return !!isOwnName && marketplaceOn(library, host, top)?.isOwn === true;
}

/** A file of hooks with an unusual name is checked with the manifest that names it. */
export function isCheckedWith(library: Library, file: string, checked: string, plugin: Plugin): boolean {
  return file === checked || (checked === plugin.declaredAt.file && kindOf(library, file) === undefined);
}

export function reportFaults(context: RuleContext, kind: PluginFault['kind'], counts = (_: PluginFault) => true): void {
  const faults = faultsIn(context.library, context.path).filter((fault) => fault.kind === kind && counts(fault));
  const mistakes = [...groupBy(faults, ({ file, span, message }) => `${file} ${span.start} ${message}`).values()];
  reportEach(context, mistakes, (same): Report => {
    const [{ file, span, message, mended }] = same;
    const fix =
      mended && unsafeFix(`Write ${quote(mended, 200)}`, editFile(file, { span, text: JSON.stringify(mended) }));
    return {
      file,
      span,
      message: [message, ...consequenceOf(same)].join('. '),
      severity: severityOf(same),
      hosts: idsOf(same.map(({ host }) => host)),
      fixes: fix ? [fix] : [],
    };
  });
}

function severityOf(faults: readonly HostFault[]): Report['severity'] {
  if (faults.every(({ isOfLeftover }) => isOfLeftover)) return 'info';
  return faults.every(({ harm }) => harm === 'other') ? 'warning' : 'error';
}

function consequenceOf(faults: readonly HostFault[]): string[] {
  const harms = groupBy(faults, ({ harm, stopsMarketplace, losesNothing }) =>
    stopsMarketplace ? 'marketplace' : losesNothing ? 'path' : harm,
  );
  return [...harms].flatMap(([harm, same]) => {
    const hosts = [...new Set(same.map(({ host }) => host))];
    const s = hosts.length === 1 ? 's' : '';
    const words = {
      marketplace: `refuse${s} the whole marketplace`,
      fatal: `refuse${s} the plugin`,
      astray: `get${s} nothing of it`,
      skills: `load${s} no skill from there`,
      path: `reject${s} the path, and find${s} the skill only by scanning its folder`,
      other: '',
    }[harm];
    return words ? `${titlesOf(hosts)} ${words}` : [];
  });
}
