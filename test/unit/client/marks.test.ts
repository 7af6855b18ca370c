import fc from 'fast-check';
import { expect, test } from 'vitest';
import { markChanges, markRestated, type Piece } from '../../../client/webview/preview/marks.js';

const SIGNS = { added: '+', removed: '-', restated: '~' };
const show = (pieces: Piece[]) => pieces.map(({ text, mark }) => (mark ? `[${SIGNS[mark]}${text}]` : text)).join('');

test('what a host wraps around a body is marked as added', () => {
  expect(show(markChanges('\r\nOne.\r\nTwo.\r\n', '<a>One.\nTwo.</a>'))).toBe('[+<a>]One.\nTwo.[+</a>]');
});

test('a substitution and a cut are marked by the word', () => {
  expect(show(markChanges('Fill in FORM today', 'Fill in W9 today'))).toBe('Fill in [-FORM][+W9] today');
  expect(show(markChanges('Splits a deck at each line', 'Splits a deck'))).toBe('Splits a deck[- at each line]');
});

test('restated prose is marked wherever it occurs, across other marks', () => {
  const pieces = markRestated(markChanges('Body', 'Read this. Body Read this.'), ['Read this.', '']);
  expect(show(pieces)).toBe('[~Read this.][+ ]Body[+ ][~Read this.]');
});

test('without the removed pieces, the marked text is exactly what was sent', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n', '\r\n', '$', '😀') });
  const property = fc.property(text, text, fc.array(text, { maxLength: 2 }), (written, sent, restated) => {
    const kept = markRestated(markChanges(written, sent), restated).filter(({ mark }) => mark !== 'removed');
    expect(kept.map((piece) => piece.text).join('')).toBe(sent);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
