// A set of skills as one host loads it and shows it to a model.

import type { Files } from '../base/files.js';
import { isInside } from '../base/paths.js';
import type { Host, HostView } from '../hosts/host.js';
import { embeddingOf } from '../project/embedded.js';
import type { Library } from '../project/library.js';
import { setupOf, shownOnMachine } from '../project/on-machine.js';
import { type Arrival, arrivalAsGiven, arrivalThrough } from './arrival.js';
import { bundleAt } from './bundles.js';
import { isCopy } from './collisions.js';
import { type Fate, fateAlone, fateOf, shadowed } from './fate.js';
import { withCommands } from './machine-catalog.js';
import { setOnMachine } from './machine-selection.js';
import { settleNamesakes } from './namesakes.js';
import { lossTo, neighbourRemarks, ownRemarks, type Remark } from './remarks.js';
import type { SkillSet } from './selection.js';
import { nameOf, skillsIn } from './skills.js';
import { arrivalOf, hostContextAt, withOptions } from './targets.js';

export interface Offer {
  readonly set: SkillSet;
  /** By skill path, for every skill of the set. */
  readonly fates: ReadonlyMap<string, Fate>;
  /** Why nothing at all loads, when one skill takes the whole set down. The view then shows the set without it. */
  readonly failure: string | undefined;
  readonly view: HostView;
}

/** The set's skills in one catalog. `files` is what the host's tools and resource lists may see. */
export function offer(library: Library, set: SkillSet, files: Files = library.files): Offer {
  const { host, workingFolder } = set;
  const embedded = set.skills[0] === undefined || set.inCode ? undefined : embeddingOf(library, set.skills[0])?.set;
  const options = { ...(embedded?.host === host.id ? embedded.options : undefined), ...set.options };
  const context = { ...hostContextAt(library, host, workingFolder, options), files };
  const isOnMachine = library.startedIn !== undefined;
  const decide = set.isAsGiven || isOnMachine ? fateAlone : fateOf;
  // A host of this machine meets all that is there, also what a model run leaves out of the set.
  const paths = isOnMachine ? setOnMachine(library, host, set.skills).skills : set.skills;
  const fates = new Map(
    paths.map((path) => [
      path,
      decide(library, host, path, withOptions(context, set.optionsBySkill?.[path]), arrivalIn(library, set, path)),
    ]),
  );

  const selected = new Set(set.selected);
  const loaded = [...fates].flatMap(([path, { reading, verdict, keepsEntry }]) => {
    if (reading.outcome !== 'loaded' || (verdict === 'skipped' && !(keepsEntry && isOnMachine))) return [];
    return selected.has(path) ? reading : { ...reading, isUnselected: true };
  });
  const { winners, losers } = settleNamesakes(host, loaded);
  const listed = new Map(winners.map((skill) => [skill.file.path, skill]));
  for (const [path, fate] of fates) {
    const [winner, reading] = [losers.get(path), listed.get(path)];
    if (reading) fates.set(path, { ...fate, reading });
    else if (winner)
      fates.set(
        path,
        isCopy(library, path, winner) ? { ...fate, shadowedBy: winner } : shadowed(library, fate, winner),
      );
  }

  const view = host.present(withCommands(library, host, winners, context), {
    ...context,
    workingFolder,
    bundleInstructions: set.bundles.flatMap((path) => bundleAt(library, path).instruction || []),
    outsideBundles: host.readsBundles && !set.inCode ? namesOutsideBundles(library, set) : undefined,
    shadowed: [...fates.values()].flatMap(({ reading, shadowedBy }) =>
      shadowedBy && reading.outcome === 'loaded' ? reading : [],
    ),
  });
  const fatal = [...fates].find(([, { verdict }]) => verdict === 'fatal');
  const failure =
    fatal &&
    `${host.title} loads none of these skills, because of "${nameOf(library, fatal[0])}": ${fatal[1].reasons[0]?.message}.`;
  return {
    set,
    fates,
    failure: failure ?? view.failure,
    view: withOwnNotes(library, set, { ...view, notes: [...view.notes, ...notesOnSettings(library, host)] }),
  };
}

export function notesOnSettings(library: Library, host: Host): string[] {
  const { faults = [] } = setupOf(library, host);
  return faults.map(({ file = '', message }) => `${shownOnMachine(library, file)}: ${message}.`);
}

function withOwnNotes({ machine }: Library, { selected, inCode }: SkillSet, given: HostView): HostView {
  const view = inCode ? { ...given, notes: [...given.notes, ...inCode.notes] } : given;
  if (!selected.some((path) => isInside(machine.templates, path))) return view;
  const note =
    "The built-in skills shown here are Skillglass's own. Upsonic's have the same names but other texts, so their descriptions and costs differ.";
  return { ...view, notes: [...view.notes, note] };
}

function arrivalIn(library: Library, { host, plugins = [], isAsGiven }: SkillSet, path: string): Arrival {
  const chosen = arrivalThrough(library, host, path, plugins);
  return chosen ?? (isAsGiven ? arrivalAsGiven : arrivalOf)(library, host, path);
}

/** By skill path. A few skills picked from a plugin or folder are also told what their neighbours there cost them. */
export function remarksIn(library: Library, { set, fates, view }: Offer): Map<string, Remark[]> {
  const losses = new Map(view.entries.map((entry) => [entry.skill.file.path, lossTo(view, entry)]));
  return new Map(
    set.selected.map((path) => {
      const [fate, loss] = [fates.get(path), losses.get(path)];
      if (!fate) return [path, []];
      const others = set.isAsGiven || library.startedIn !== undefined ? [] : neighbourRemarks(library, set.host, fate);
      return [
        path,
        [
          ...ownRemarks(library, set.host, fate),
          ...(loss ? [loss, ...others.filter(({ kind }) => kind === 'shadowed')] : others),
        ],
      ];
    }),
  );
}

/** Why the model has no way to activate the skill, as a sentence. Undefined when it has one. */
export function whyNotOffered({ set, failure, fates, view }: Offer, path: string): string | undefined {
  if (failure) return failure;
  const { title } = set.host;
  const fate = fates.get(path);
  if (fate?.reading.outcome !== 'loaded' || fate.verdict === 'skipped')
    return `${title} does not load this skill: ${fate?.reasons[0]?.message ?? 'it is not in the set'}.`;
  if (fate.shadowedBy) return `${title} loads an identical copy of this skill in its place.`;
  const { hiddenBecause, setting } = fate.reading;
  if (setting?.effect === 'denied') return `${title} lists this skill, but ${setting.message}.`;
  if (hiddenBecause) return `${title} does not tell the model of this skill: ${hiddenBecause.replace(/\.$/, '')}.`;
  const isDropped = view.entries.some((entry) => entry.skill.file.path === path && entry.description === 'dropped');
  const among = `among these ${view.entries.length} skills its catalog has no room for it`;
  return isDropped ? `${title} does not show the model this skill's description: ${among}.` : undefined;
}

function namesOutsideBundles(library: Library, { bundles, skills }: SkillSet): string[] | undefined {
  if (bundles.length === 0) return undefined;
  const selected = new Set(skills);
  const roots = new Set(bundles.map((path) => bundleAt(library, path).root));
  const others = [...roots].flatMap((root) => skillsIn(library, root)).filter((path) => !selected.has(path));
  return others.map((path) => nameOf(library, path));
}
