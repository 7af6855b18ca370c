import { beforeAll, expect, test } from 'vitest';
import { type CorpusFinding, checkRepositories, labelledReferences, lineOf } from './findings.js';

let findings: CorpusFinding[];
beforeAll(async () => {
  findings = await checkRepositories();
});

/** A `broken` row counts only if the finding marks that very path; a `fine` row, if any part of it is marked. */
function shareFlagged(label: string): number {
  const rows = labelledReferences().filter((row) => row.label === label);
  const flagged = rows.filter((row) =>
    findings.some(({ rule, file, line, column, endColumn }) => {
      if (rule !== 'missing-reference' || file !== row.file || line !== row.line) return false;
      const marked = lineOf(row).slice(column - 1, endColumn - 1);
      return marked.endsWith(row.text.replace(/#.*/, '')) || (label === 'fine' && row.text.includes(marked));
    }),
  );
  console.log(`missing-reference flags ${flagged.length} of ${rows.length} ${label} rows`);
  return flagged.length / rows.length;
}

test('missing-reference catches at least 88% of the broken references', () => {
  expect(shareFlagged('broken')).toBeGreaterThanOrEqual(0.88);
});

test('missing-reference flags at most 1% of the paths that only look broken', () => {
  expect(shareFlagged('fine')).toBeLessThanOrEqual(0.01);
});

test('no rule fails on a real skill', () => {
  expect(findings.filter(({ rule }) => rule === 'internal-error')).toEqual([]);
});
