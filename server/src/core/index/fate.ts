// What becomes of one skill on one host, as it is really installed. Every view and every run takes its answer here.

import { dirname, isInside, relative } from '../base/paths.js';
import { parseHeader } from '../documents/header.js';
import { nodeAt, scalarAt, toValue } from '../documents/yaml-tree.js';
import { isOn } from '../hosts/assistants/claude-code/read.js';
import type { Host, HostContext } from '../hosts/host.js';
import { hosts } from '../hosts/index.js';
import { personalRootsOf } from '../hosts/setups/index.js';
import { type Judgement, judge, type LocatedReason } from '../hosts/verdict.js';
import { defineFact, type Library } from '../project/library.js';
import { shownOnMachine } from '../project/on-machine.js';
import { installedOn } from '../project/plugins.js';
import { projectOf } from '../project/project.js';
import type { Arrival, Installation } from './arrival.js';
import { collisionOn } from './collisions.js';
import { commandsOn } from './machine-arrival.js';
import { asSwitched } from './machine-catalog.js';
import { skillAt, skillFileAt } from './skills.js';
import { arrivalOf, skillContext } from './targets.js';

export interface Fate extends Judgement {
  readonly arrival: Arrival;
  /** The file that is listed in its place: another skill, or a command. A copy of itself leaves the verdict alone. */
  readonly shadowedBy?: string;
  /** What shadows it is a command that is not listed itself, so the skill's entry leads to that. */
  readonly keepsEntry?: boolean;
}

/** By where the skill lies, what it says, and the namesakes that are installed with it. */
export function fateOf(
  library: Library,
  host: Host,
  path: string,
  context = skillContext(library, host, path),
  arrival = arrivalOf(library, host, path),
): Fate {
  const fate = fateAlone(library, host, path, context, arrival);
  const winner = fate.verdict === 'skipped' ? undefined : collisionOn(library, host, path)?.winner;
  const loses = winner !== undefined && winner !== path && !isPersonal(library, path, winner);
  return loses ? shadowed(library, fate, winner) : fate;
}

/** Without regard to other skills. */
export function fateAlone(library: Library, host: Host, path: string, context: HostContext, arrival: Arrival): Fate {
  const file = { ...skillFileAt(library, path), plugin: arrival.plugin, origin: arrival.origin };
  const judgement = judge(host, file, skillAt(library, path).header, context);
  const { reading } = judgement;
  if (arrival.miss) {
    const reasons = [arrival.miss, ...(reading.outcome === 'loaded' ? [] : judgement.reasons)];
    return { verdict: 'skipped', reasons, reading: { outcome: 'skipped', file, reasons }, arrival };
  }
  const fate = { ...asSwitched(library, host, judgement), arrival };
  const command =
    fate.reading.outcome === 'loaded'
      ? commandNamed(library, host, arrival.installation, fate.reading.name)
      : undefined;
  if (!command) return fate;
  if (isDescribed(library, command)) return shadowed(library, fate, command);
  return { ...shadowed(library, fate, command, 'a call of that name gets its text'), keepsEntry: true };
}

export function shadowed(library: Library, fate: Fate, winner: string, effect = 'is listed in its place'): Fate {
  const { path } = fate.reading.file;
  const name = scalarAt(skillAt(library, path).header?.root, 'name');
  const reason: LocatedReason = {
    cause: 'shadowed',
    message: `${shownFrom(library, path, winner)} has its name, and ${effect}`,
    span: name?.span ?? { start: 0, end: 0 },
  };
  return { ...fate, verdict: 'skipped', reasons: [reason], shadowedBy: winner };
}

/** A personal skill is this user's own choice, and no fault of the project's, unless they ask about their machine. */
export function isPersonal(library: Library, from: string, path: string): boolean {
  const { machine, startedIn } = library;
  if (startedIn !== undefined || isInside(projectOf(library, dirname(from)), path)) return false;
  return [machine.home, ...hosts.flatMap((host) => personalRootsOf(machine, host))].some((top) => isInside(top, path));
}

/** Another file, as a message about `from` names it. */
export function shownFrom(library: Library, from: string, path: string): string {
  const isOutside = library.startedIn !== undefined || isPersonal(library, from, path);
  return isOutside ? shownOnMachine(library, path) : relative(projectOf(library, dirname(from)), path);
}

/** The command of the skill's plugin that the model is offered under this name. */
export function commandNamed(
  library: Library,
  host: Host,
  installation: Installation,
  name: string,
): string | undefined {
  const onMachine = installation.kind === 'machine' ? commandsOn(library, host).get(name) : undefined;
  const inPlugin = installation.kind === 'plugin' ? installedOn(library, host, installation.at) : undefined;
  const command = onMachine?.plugin ? onMachine.file : inPlugin?.commands?.get(name)?.file;
  return command && !isManualOnly(library, command) ? command : undefined;
}

const isDescribed = defineFact('described', (library, path) => {
  const root = parseHeader(library.files.read(path).text)?.root;
  return ['description', 'when_to_use'].some((key) => scalarAt(root, key)?.text.trim());
});

/** For a skill or command on Claude Code. */
export const isManualOnly = defineFact('manual-only', (library, path) =>
  isOn(toValue(nodeAt(parseHeader(library.files.read(path).text)?.root, 'disable-model-invocation'))),
);
