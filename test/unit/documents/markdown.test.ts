import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseMarkdown } from '../../../server/src/core/documents/markdown.js';
import { textOf } from '../../../server/src/core/text.js';
import { markdownSoup, runs } from '../../support/arbitrary.js';

const TEXT = `# The *first* \`step\` ##
> - See [a](a.md "title") and
>   [![badge](b.png)](<c d.md>), not \`[e](e.md)\`.

| [f](f.md) | \` |
|---|---|
| <img src="g.png"> | \` |

<!-- [h](h.md) <a href="h.md"> -->

\`\`\`sh
[i](i.md)
\`\`\`

[j]: j.md#top
[^1]: Note

The first step
---
`;

test.each([
  ['LF', TEXT],
  ['CRLF', TEXT.replaceAll('\n', '\r\n')],
])('links, regions and headings have exact spans with %s', (_, text) => {
  const { links, regions, headings } = parseMarkdown(text);
  expect(links.map(({ kind, destination }) => `${kind} ${textOf(text, destination)}`)).toEqual([
    'link a.md',
    'image b.png',
    'link c d.md',
    'link f.md',
    'html g.png',
    'definition j.md#top',
  ]);
  expect(regions.map(({ kind, span }) => `${kind} ${textOf(text, span).slice(0, 6).trim()}`)).toEqual([
    'code `step`',
    'code `[e](e',
    'comment <!-- [',
    'fence ```sh',
  ]);
  expect(headings.map(({ slug, titleSpan }) => [slug, textOf(text, titleSpan)])).toEqual([
    ['the-first-step', 'The *first* `step`'],
    ['the-first-step-1', 'The first step'],
  ]);
});

test('no text throws, and every span lies inside it', () => {
  const property = fc.property(markdownSoup, (text) => {
    const { links, regions, headings, blocks } = parseMarkdown(text);
    const spans = [
      ...links.flatMap((link) => [link.span, link.destination]),
      ...regions.map(({ span }) => span),
      ...headings.map(({ titleSpan }) => titleSpan),
      ...blocks,
    ];
    return spans.every(({ start, end }) => start >= 0 && start <= end && end <= text.length);
  });
  fc.assert(property, runs(2000));
});
