import { describe, expect, test } from 'vitest';
import { rules } from '../../../server/src/core/rules/index.js';
import { openFixture } from '../../support/fixture.js';

describe.each(rules)('the page of $id', ({ id, severity, example }) => {
  const switchedOn = severity === 'off' ? `=== skillglass.yaml\nrules: { ${id}: info }\n` : '';
  const rulesFiring = (fixture: string) => [
    ...new Set(
      openFixture(switchedOn + fixture)
        .findings()
        .map(({ rule }) => rule),
    ),
  ];

  test('shows a fault that this rule alone finds', () => expect(rulesFiring(example.bad)).toEqual([id]));
  test('shows a mended version with no findings', () => expect(rulesFiring(example.good)).toEqual([]));
});
