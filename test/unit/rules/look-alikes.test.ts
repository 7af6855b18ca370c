import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hashesOf, lookAlikes } from '../../../server/src/core/rules/skills/sets/look-alikes.js';
import { overlap } from '../../../server/src/core/rules/skills/sets/similarity.js';
import { runs } from '../../support/arbitrary.js';

test('the index finds a twin for each set that comparing all pairs finds one for', () => {
  // Up to five sets, since only the last four holders of a word are compared.
  const sets = fc.array(fc.subarray([...'abcdefghijkl'], { minLength: 7 }), { maxLength: 5 });
  let found = 0;
  const property = fc.property(sets, (all) => {
    const items = all.map((words) => ({ words: new Set(words), hashes: hashesOf(words) }));
    const areAlike = (a: any, b: any) => overlap(a.words, b.words) >= 0.8;
    const plain = items.filter((item, index) => items.slice(0, index).some((other) => areAlike(item, other)));
    found += plain.length;
    expect(lookAlikes(items, 0.8, areAlike).map(([item]) => item)).toEqual(plain);
  });
  fc.assert(property, runs(2000));
  expect(found).toBeGreaterThan(500);
});
