// Compares what a host reads with what the author wrote.
import type { Header } from '../documents/header.js';
import { entryOf, scalarAt } from '../documents/yaml-tree.js';
import type { Span } from '../text.js';
import { quote } from '../wording.js';
import type { Host, HostContext, LoadedSkill, Reading, Reason, SkillFile } from './host.js';
import { skipped } from './parts/header-block.js';

export type Verdict = 'loads' | 'altered' | 'skipped' | 'fatal';

export interface LocatedReason extends Reason {
  readonly span: Span;
}

export interface Judgement {
  readonly verdict: Verdict;
  readonly reasons: readonly LocatedReason[];
  readonly reading: Reading;
}

export function judge(host: Host, file: SkillFile, header: Header | undefined, context: HostContext): Judgement {
  const reading =
    file.problem && file.problem !== 'not-utf8'
      ? skipped(file, { cause: 'unreadable', message: 'the file cannot be read' })
      : host.read(file, context);
  const all = reading.outcome === 'loaded' ? [...reading.reasons, ...differences(reading, header)] : reading.reasons;
  const reasons = all.map((reason) => ({ ...reason, span: spanOf(reason, header) }));
  const verdict = reading.outcome !== 'loaded' ? reading.outcome : reasons.length > 0 ? 'altered' : 'loads';
  return { verdict, reasons, reading };
}

/** Changes that the host did not explain itself. White space alone is no change in meaning. */
function differences(reading: LoadedSkill, header: Header | undefined): Reason[] {
  const squash = (text: string) => text.trim().replace(/\s+/g, ' ');
  return (['name', 'description'] as const).flatMap((key) => {
    const written = scalarAt(header?.root, key)?.text;
    const isExplained = reading.reasons.some((reason) => reason.key === key || reason.key === undefined);
    if (written === undefined || isExplained || squash(written) === squash(reading[key])) return [];
    return { cause: 'misread', key, message: `the ${key} is read as ${quote(reading[key])}` };
  });
}

function spanOf({ key }: Reason, header: Header | undefined): Span {
  const entry = key === undefined ? undefined : entryOf(header?.root, key);
  return entry?.value.span ?? header?.opener ?? { start: 0, end: 0 };
}
