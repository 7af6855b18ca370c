// What a change does to skills that nobody edited.
import { isUserError } from '../base/errors.js';
import { isFile } from '../base/files.js';
import { groupBy } from '../base/groups.js';
import { isInside } from '../base/paths.js';
import type { Host } from '../hosts/host.js';
import { spec } from '../hosts/spec.js';
import { installationKey } from '../index/arrival.js';
import { collisionOn } from '../index/collisions.js';
import { commandNamed, fateOf } from '../index/fate.js';
import { offer, remarksIn } from '../index/offer.js';
import { catalogFactsOn } from '../index/readings.js';
import { budgetLossesIn, remarksOn } from '../index/remarks.js';
import { select } from '../index/selection.js';
import { nameOf } from '../index/skills.js';
import { arrivalOf, skillContext } from '../index/targets.js';
import type { Library } from '../project/library.js';
import { showVerdict } from '../views/compatibility.js';
import { type Catalog, hostsOf, linkedFrom, rearranges } from './catalogs.js';
import { entryAmongRivals, type Standing, standingOf } from './hosts.js';
import { maskFor } from './masking.js';
import type { Sides } from './sides.js';
import { type ChangedSkill, skillsAt } from './skills.js';

export interface Effect {
  readonly name: string;
  readonly path: string;
  readonly host: { readonly id: string; readonly title: string };
  /** Where it shows among the skills of one agent. */
  readonly agent?: string;
  readonly before: Listed;
  readonly after: Listed;
}

export interface Listed extends Standing {
  /** Where the host's name for it is not its own, such as `plugin:skill`. */
  readonly listedAs?: string;
  /** Set where the host is not among the skill's targets, as before a link or a manifest makes it one. */
  readonly isNoTarget?: true;
  /** How many characters of its description are left, where a budget cuts it. */
  readonly shown?: number;
}

/** Where a budget is shared out evenly, any change moves every cut a little. */
const NOTABLE_CUT = 0.9;

export function effectsOf(sides: Sides, changed: readonly ChangedSkill[], catalogs: readonly Catalog[]): Effect[] {
  const { before, present, folder } = sides;
  const edited = new Set(changed.flatMap(({ path, basePath }) => [path, basePath]));
  const isBystander = (path: string) =>
    !edited.has(path) && isInside(folder, path) && isFile(before.files, path) && isFile(present.files, path);
  const effectOn = (host: Host, path: string, [earlier, later]: (Listed | undefined)[], agent?: string): Effect[] =>
    earlier && later && isNotable(earlier, later)
      ? [
          {
            name: nameOf(present, path),
            path,
            host: { id: host.id, title: host.title },
            agent,
            before: earlier,
            after: later,
          },
        ]
      : [];

  const installed = catalogs.filter(({ agent }) => !agent);
  // A skill that a manifest leaves out is in no catalog.
  const strays = rearranges(sides) ? skillsAt(present, folder) : [];
  const whereTheyLie = [...groupBy(installed, ({ host }) => host)].flatMap(([host, own]) => {
    const members = [before, present].flatMap((side) => own.flatMap(({ skillsOn }) => skillsOn(side)));
    return [...new Set([...members, ...strays].map((path) => linkedFrom(present, path)))]
      .filter((path) => isBystander(path) && [before, present].some((side) => hostsOf(side, path).includes(host)))
      .filter((path) => circumstancesOf(before, host, path) !== circumstancesOf(present, host, path))
      .flatMap((path) => effectOn(host, path, [listedOn(before, host, path), listedOn(present, host, path)]));
  });
  const known = new Set(whereTheyLie.map(({ host, path }) => `${host.id}\0${path}`));
  const inAgents = catalogs.flatMap(({ host, agent }) => {
    if (!agent) return [];
    const [earlier, later] = [listedFor(before, agent), listedFor(present, agent)];
    return [...later.keys()]
      .filter((path) => isBystander(path) && !known.has(`${host.id}\0${path}`))
      .flatMap((path) => effectOn(host, path, [earlier.get(path), later.get(path)], agent.name));
  });
  return [...whereTheyLie, ...inAgents];
}

function isNotable(before: Listed, after: Listed): boolean {
  if (before.verdict !== after.verdict || before.remark !== after.remark) return true;
  if (after.verdict === 'skipped' || after.verdict === 'fatal') return false;
  return (
    before.isNoTarget !== after.isNoTarget ||
    before.listedAs !== after.listedAs ||
    (after.shown ?? 0) < (before.shown ?? 0) * NOTABLE_CUT
  );
}

/** All that a skill's fate rests on besides its text, which is then read only for the few where this differs. */
function circumstancesOf(library: Library, host: Host, path: string): string {
  const { installation, miss, plugin, path: metAt } = arrivalOf(library, host, path);
  const isPlugin = installation.kind === 'plugin';
  return JSON.stringify([
    isNoTarget(library, host, path),
    miss?.cause,
    plugin,
    collisionOn(library, host, path)?.winner,
    isPlugin && commandNamed(library, host, installation, catalogFactsOn(library, host, path)?.name ?? ''),
    budgetLossesIn(library, installationKey(host, installation)).get(metAt)?.message,
    skillContext(library, host, path).options,
  ]);
}

function isNoTarget(library: Library, host: Host, path: string): boolean {
  return host !== spec && !hostsOf(library, path).includes(host);
}

function listedOn(library: Library, host: Host, path: string): Listed {
  const fate = fateOf(library, host, path);
  const shown = showVerdict(library, fate, remarksOn(library, host, fate));
  const standing = standingOf(shown);
  return {
    ...standing,
    why: standing.why && maskFor(library.files.read(path).text)(standing.why),
    listedAs: shown.listedAs,
    isNoTarget: isNoTarget(library, host, path) || undefined,
    shown: entryAmongRivals(library, host, path, standing)?.shownDescription.length,
  };
}

function listedFor(library: Library, { project, name }: NonNullable<Catalog['agent']>): Map<string, Listed> {
  try {
    const offered = offer(library, select(library, { folder: project, selectors: [], agent: name }));
    const remarks = remarksIn(library, offered);
    return new Map(
      [...offered.fates].map(([path, fate]) => [path, standingOf(showVerdict(library, fate, remarks.get(path)))]),
    );
  } catch (error) {
    // The agent is not on this side, or a finding says why it has no skills.
    if (isUserError(error)) return new Map();
    throw error;
  }
}
