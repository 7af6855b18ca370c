import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { splitSkill, writeSkill } from '../../../server/src/core/documents/skill-writer.js';

test('a skill is written plainly where that is safe', () => {
  const fields = { name: 'pdf', description: 'Use when: asked', license: undefined, tools: ['Read'], on: 'yes' };
  expect(writeSkill({ fields, body: '---\nBody' })).toBe(
    '---\nname: pdf\ndescription: "Use when: asked"\ntools:\n  - Read\n"on": "yes"\n---\n---\nBody\n',
  );
});

test('any description reads back the same in YAML 1.1 and 1.2, on one line and without three dashes', () => {
  const pieces = ['-', '---', ' ', '\n', ': ', ' #', '"', "'", '\\', 'yes', '1:30', '2024-01-15', '\u0085', '😀', 'a'];
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...pieces) }), (description) => {
      const text = writeSkill({ fields: { description }, body: 'Body\n' });
      const header = text.split('---')[1];
      expect(header.trim()).not.toContain('\n');
      expect(parse(header, { version: '1.1' })).toEqual({ description });
      expect(splitSkill(text)).toEqual({ fields: { description }, body: 'Body\n' });
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a header is read through a byte order mark and CRLF', () => {
  expect(splitSkill('\ufeff---\r\nname: a\r\n---\r\nBody')).toEqual({ fields: { name: 'a' }, body: 'Body' });
});

test.each([
  '---js\n({ name: "a" })\n---\n',
  '---\nname: a\n',
  '---\nname: a\n---x\n',
  '---\ntext\n---\n',
  '---\na: b: c\n---\n',
])('%j has no header', (text) => expect(splitSkill(text)).toBeUndefined());
