// What depends on a skill's neighbours or on its purpose. It changes no verdict, and is shown beside it in every view.

import { dirname } from '../base/paths.js';
import { count, formatNumber } from '../base/wording.js';
import { claudeCode } from '../hosts/assistants/claude-code/index.js';
import type { CatalogEntry, Host, HostView } from '../hosts/host.js';
import { optionsFor } from '../hosts/index.js';
import { defineQuery, type Library } from '../project/library.js';
import { projectOf } from '../project/project.js';
import { installationKey, parseInstallationKey, skillsInstalled } from './arrival.js';
import { collisionOn } from './collisions.js';
import { commandNamed, type Fate, isPersonal, shownFrom } from './fate.js';
import { failingCommandsIn } from './load-commands.js';
import { withCommands } from './machine-catalog.js';
import { settleNamesakes } from './namesakes.js';
import { catalogFactsOn } from './readings.js';
import { skillContext } from './targets.js';

export interface Remark {
  /** `hidden` is for a skill that the model is not told of, on purpose; `cut` and `dropped` are for lack of budget. */
  readonly kind: 'hidden' | 'cut' | 'dropped' | 'shadowed' | 'setting' | 'command';
  /** A clause that names no host. */
  readonly message: string;
}

/** What the catalog's budget takes from the entry. A description that is cut for its own length is `altered` already. */
export function lossTo(
  { budget }: HostView,
  { skill, description, shownDescription }: CatalogEntry,
): Remark | undefined {
  if (description !== 'dropped' && (!budget || description !== 'cut')) return undefined;
  const limit = budget
    ? `the catalog is limited to ${formatNumber(budget.limit)} ${budget.unit}`
    : 'the catalog is full';
  if (description === 'dropped') return { kind: 'dropped', message: `${limit}, so the description is dropped` };
  if (skill.reasons.some(({ cause }) => cause === 'cut')) return undefined;
  const whole = count((skill.catalogDescription ?? skill.description).length, 'character');
  return {
    kind: 'cut',
    message: `${limit}, so the description is cut to ${formatNumber(shownDescription.length)} of ${whole}`,
  };
}

const hostsWithBudget = new WeakMap<Host, boolean>();

function hasBudget({ files }: Library, host: Host): boolean {
  const known = hostsWithBudget.get(host);
  if (known !== undefined) return known;
  const { budget } = host.present([], { files, options: optionsFor(host), workingFolder: '/', bundleInstructions: [] });
  hostsWithBudget.set(host, budget !== undefined);
  return budget !== undefined;
}

/** The catalog of a host that limits its size, made without the skills' bodies. The key is an installation's. */
export const limitedCatalogOf = defineQuery((library, key): HostView | undefined => {
  const { host, installation } = parseInstallationKey(key);
  const loaded = (hasBudget(library, host) ? skillsInstalled(library, key) : []).flatMap((path) => {
    const skill = catalogFactsOn(library, host, path);
    return skill && !commandNamed(library, host, installation, skill.name) ? skill : [];
  });
  const first = loaded[0]?.file.path;
  if (first === undefined) return undefined;
  const context = {
    ...skillContext(library, host, first),
    workingFolder: projectOf(library, dirname(first)),
    bundleInstructions: [],
  };
  return host.present(withCommands(library, host, settleNamesakes(host, loaded).winners, context), context);
});

/** By path, in catalog order. The key is an installation's. */
export const budgetLossesIn = defineQuery((library, key): ReadonlyMap<string, Remark> => {
  const view = limitedCatalogOf(library, key);
  return new Map(
    view?.entries.flatMap((entry) => {
      const loss = lossTo(view, entry);
      return loss && !entry.skill.isUnselected ? [[entry.skill.file.path, loss] as const] : [];
    }),
  );
});

/** Those that hold whatever the skill is installed with. */
export function ownRemarks(library: Library, host: Host, { reading, verdict, shadowedBy }: Fate): Remark[] {
  if (reading.outcome !== 'loaded' || verdict === 'skipped') return [];
  const [failing] = host === claudeCode ? failingCommandsIn(library, reading.file.path) : [];
  return [
    ...(reading.hiddenBecause
      ? [{ kind: 'hidden', message: `it is not in the catalog: ${reading.hiddenBecause}` } as const]
      : []),
    ...(reading.setting && !reading.hiddenBecause
      ? [{ kind: 'setting', message: reading.setting.message } as const]
      : []),
    ...(shadowedBy ? [{ kind: 'shadowed', message: 'an identical copy is listed in its place' } as const] : []),
    ...(failing ? [{ kind: 'command', message: `a call of it fails: ${failing.why}` } as const] : []),
  ];
}

/** All of them, for a skill that is judged where it lies. */
export function remarksOn(library: Library, host: Host, fate: Fate): Remark[] {
  return [...ownRemarks(library, host, fate), ...neighbourRemarks(library, host, fate)];
}

/** Those that come of the skills that it is installed with where it lies. */
export function neighbourRemarks(library: Library, host: Host, { arrival, reading, verdict }: Fate): Remark[] {
  if (verdict === 'skipped' || verdict === 'fatal') return [];
  const { path } = reading.file;
  const loss = budgetLossesIn(library, installationKey(host, arrival.installation)).get(arrival.path);
  const winner = arrival.installation.kind === 'folders' ? collisionOn(library, host, path)?.winner : undefined;
  const own =
    winner && winner !== path && isPersonal(library, path, winner) ? shownFrom(library, path, winner) : undefined;
  return [
    ...(loss ? [loss] : []),
    ...(own ? [{ kind: 'shadowed', message: `on this machine ${own} is listed in its place` } as const] : []),
  ];
}
