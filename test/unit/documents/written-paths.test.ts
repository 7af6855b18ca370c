import fc from 'fast-check';
import { expect, test } from 'vitest';
import { writtenPaths } from '../../../server/src/core/documents/written-paths.js';
import { runs } from '../../support/arbitrary.js';

test('a path is a whole word of letters, digits and marks, in any script', () => {
  const unit = fc.oneof(fc.integer({ min: 0x80, max: 0x2fff }), fc.integer({ min: 0x2000, max: 0x25ff }));
  const property = fc.property(unit, (code) => {
    const other = String.fromCharCode(code);
    const expected = /[\p{L}\p{N}\p{M}]/u.test(other) && !/\p{sc=Hangul}|\p{sc=Han}/u.test(other);
    fc.pre(expected || !/[\p{L}\p{N}\p{M}]/u.test(other));
    const paths = writtenPaths(`see a${other}b/c${other}d here`, false).map(({ path }) => path);
    expect(paths).toEqual([expected ? `a${other}b/c${other}d` : 'b/c']);
  });
  fc.assert(property, runs(2000));
});
