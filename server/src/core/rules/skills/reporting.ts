import { nearest } from '../../base/nearest.js';
import type { Span } from '../../base/text.js';
import { formatNumber } from '../../base/wording.js';
import type { Host } from '../../hosts/host.js';
import type { Report, RuleContext } from '../rule.js';

export const FILE_START: Span = { start: 0, end: 0 };

/** For one rule in one file. More would bury everything else, and each may cost a search for a fix. */
const MOST_REPORTS = 100;
export const MOST_RELATED = 10;

export function reportEach<Item>(context: RuleContext, items: readonly Item[], describe: (item: Item) => Report): void {
  if (items.length === 0) return;
  const rest = items.length - MOST_REPORTS;
  for (const [index, item] of items.slice(0, MOST_REPORTS).entries()) {
    const report = describe(item);
    const isCut = rest > 0 && index === MOST_REPORTS - 1;
    context.report(isCut ? { ...report, message: `${report.message} (${formatNumber(rest)} more follow)` } : report);
  }
}

/** The other places of one mistake. */
export function hereToo(file: string, others: readonly { span: Span }[]) {
  return others.slice(0, MOST_RELATED).map(({ span }) => ({ file, span, message: 'Here too' }));
}

export function idsOf(hosts: readonly Host[]): string[] {
  return [...new Set(hosts.map(({ id }) => id))];
}

export { shownFrom } from '../../index/fate.js';

/** Past this, a suggestion is not worth the search. */
const MOST_CANDIDATES = 2000;

/** The candidate that `word` is probably a slip for, in any letter case. */
export function nearestTo(word: string, candidates: readonly string[]): string | undefined {
  if (candidates.length > MOST_CANDIDATES) return undefined;
  const near = candidates.filter(({ length }) => Math.abs(length - word.length) <= Math.max(1, length / 3));
  const folded = near.map((candidate) => candidate.toLowerCase());
  return near[folded.indexOf(nearest(word, folded) ?? '\0')];
}

/** The line around an offset, without its line end, and no further than `reach` to either side. */
export function lineAround(text: string, offset: number, reach = 400): Span {
  const from = Math.max(0, offset - reach);
  const after = text.slice(offset, offset + reach);
  return { start: from + text.slice(from, offset).lastIndexOf('\n') + 1, end: offset + after.search(/\r?\n|$/) };
}
