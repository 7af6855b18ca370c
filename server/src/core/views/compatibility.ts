// The table of skills by hosts.

import { dirname } from '../base/paths.js';
import { detach } from '../base/text.js';
import type { JsonSchema } from '../documents/schemas/schema.js';
import type { Host } from '../hosts/host.js';
import type { Verdict } from '../hosts/verdict.js';
import { type Fate, fateOf } from '../index/fate.js';
import { setOnMachine } from '../index/machine-selection.js';
import { offer, remarksIn } from '../index/offer.js';
import { type Remark, remarksOn } from '../index/remarks.js';
import type { SkillSet } from '../index/selection.js';
import { nameOf } from '../index/skills.js';
import { arrivalOf, hostContextAt, targetHostsOf } from '../index/targets.js';
import type { Library } from '../project/library.js';
import { type Location, locationOf } from '../project/locations.js';

export interface HostSummary {
  readonly id: string;
  readonly title: string;
  readonly version: string;
  readonly unproven?: string;
  readonly hasModel: boolean;
  readonly options: Readonly<Record<string, JsonSchema>>;
  /** The project folders that it scans by itself. */
  readonly folders: readonly string[];
}

export interface ShownVerdict {
  readonly verdict: Verdict;
  readonly reasons: readonly (Location & { readonly message: string })[];
  /** To be shown beside the verdict, so that a plain tick never hides them. */
  readonly remarks: readonly Remark[];
  /** It is skipped because it is not there for this host, as with a mirror for another. That is no fault. */
  readonly isElsewhere?: boolean;
  /** Where the host's name for it is not its own, such as `plugin:skill`. */
  readonly listedAs?: string;
}

export interface Compatibility {
  readonly label: string;
  readonly hosts: readonly HostSummary[];
  readonly skills: readonly {
    readonly name: string;
    readonly path: string;
    readonly location: Location;
    readonly targetHosts: readonly string[];
    /** By host id. */
    readonly verdicts: Readonly<Record<string, ShownVerdict>>;
  }[];
}

export function summariseHost({
  id,
  title,
  version,
  unproven,
  hasNoModel,
  options = {},
  discovery,
}: Host): HostSummary {
  return { id, title, version, unproven, hasModel: !hasNoModel, options, folders: discovery.folders };
}

const PLAIN: ShownVerdict = { verdict: 'loads', reasons: [], remarks: [] };

export function showVerdict(
  library: Library,
  { verdict, reasons, reading }: Fate,
  remarks: readonly Remark[] = [],
): ShownVerdict {
  const { path } = reading.file;
  const listedAs =
    reading.outcome === 'loaded' && reading.name !== nameOf(library, path) ? detach(reading.name) : undefined;
  if (verdict === 'loads' && remarks.length === 0 && listedAs === undefined) return PLAIN;
  return {
    verdict,
    reasons: reasons.map(({ message, span, file }) => ({
      message: detach(message),
      ...locationOf(library, file ?? path, span),
    })),
    remarks,
    isElsewhere: reasons[0]?.cause === 'elsewhere' || undefined,
    listedAs,
  };
}

export function compatibility(library: Library, set: SkillSet, hosts: readonly Host[]): Compatibility {
  const columns = hosts.map(
    (host) =>
      [host.id, columnOf(library, { ...set, host, options: host === set.host ? set.options : undefined })] as const,
  );
  const skills = set.selected.map((path) => {
    library.memo.release();
    return {
      name: nameOf(library, path),
      path,
      location: locationOf(library, path),
      targetHosts: targetHostsOf(library, path).map(({ id }) => id),
      verdicts: Object.fromEntries(columns.map(([id, cellOf]) => [id, cellOf(path)])),
    };
  });
  return { label: set.label, hosts: hosts.map(summariseHost), skills };
}

/** A whole folder is judged a skill at a time, each where it lies, so that no text is kept. */
function columnOf(library: Library, set: SkillSet): (path: string) => ShownVerdict {
  const { host, options } = set;
  if (set.isWholeFolder) {
    return (path) => {
      const fate = fateOf(library, host, path, options && hostContextAt(library, host, dirname(path), options));
      return showVerdict(library, fate, remarksOn(library, host, fate));
    };
  }
  const isOnMachine = library.startedIn !== undefined;
  const offered = offer(library, isOnMachine ? setOnMachine(library, host, set.selected) : set);
  const remarks = remarksIn(library, offered);
  const cells = new Map(
    [...offered.fates].map(([path, fate]) => [path, showVerdict(library, fate, remarks.get(path))]),
  );
  return (path) => cells.get(isOnMachine ? arrivalOf(library, host, path).path : path) ?? PLAIN;
}
