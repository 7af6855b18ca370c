// Files as people save them give the findings of a clean file, on the same text.
import { describe, expect, test } from 'vitest';
import { parseFixture } from '../../../server/src/core/rules/fixture.js';
import { skillRules } from '../../../server/src/core/rules/skills/index.js';
import { openFixture } from '../../support/fixture.js';
import { afterFix, findingsIn, marked, withHeader } from './skill-text.js';

function findingsOf(fixture: string, save: (text: string) => string, top: string) {
  const { disk, library, findings } = openFixture(fixture, { top });
  for (const { path, text, fact, linkTarget } of parseFixture(fixture)) {
    if (!fact && !linkTarget && /\.(md|yaml)$/.test(path)) disk.write(`${top}/${path}`, save(text));
  }
  return findings()
    .filter(({ rule }) => rule !== 'byte-order-mark')
    .map(({ file, span, range, rule, severity, message, fixes }) => ({
      place: [file.slice(top.length), range.start],
      marks: library.files.read(file).text.slice(span.start, span.end).replace(/\s/g, ''),
      words: [rule, severity, message, ...fixes.map(({ title }) => title)],
    }));
}

// A catalog holds paths, so its size depends on where the project lies.
const examples = skillRules
  .filter(({ id }) => id !== 'byte-order-mark' && id !== 'catalog-overflow')
  .flatMap(({ example }) => [example.bad, example.good]);

describe.each([
  ['CRLF', (text: string) => text.replaceAll('\n', '\r\n'), '/project'],
  ['a byte order mark', (text: string) => `\ufeff${text}`, '/project'],
  ['no final newline', (text: string) => text.trimEnd(), '/project'],
  ['trailing spaces', (text: string) => text.replace(/(?<=^[^ \n].*)(?<!^---|>)\n/gm, '  \n'), '/project'],
  ['spaces and other scripts in the path', (text: string) => text, '/My Documents/스킬 (é)'],
])('%s', (_, save, top) => {
  test("changes nothing in any rule's example", () => {
    for (const fixture of examples) {
      expect(findingsOf(fixture, save, top), fixture).toEqual(findingsOf(fixture, (text) => text, '/project'));
    }
  });
});

test('a byte order mark adds the hosts that skip the skill, and hides none of their other objections', () => {
  const fixture = withHeader('description: Styles a <Button>.').replace('SKILL.md', 'SKILL.md bom');
  expect(marked(fixture)).toEqual(['warning byte-order-mark: ---']);
  expect(marked(fixture, ['claude-code'])).toEqual([]);
  expect(findingsIn(fixture, ['claude-code', 'codex', 'upsonic'])).toMatchObject([
    { rule: 'byte-order-mark', severity: 'error', hosts: ['codex', 'upsonic'] },
    { rule: 'refused-by-host', hosts: ['upsonic'] },
  ]);
  expect(afterFix(fixture).findings()).toEqual([]);
});

test('a name and its folder may differ in how accents are composed', () => {
  const fixture = `=== skills/${'résumé'.normalize('NFD')}/SKILL.md\n---\nname: résumé\ndescription: Writes one.\n---\nGo.\n`;
  expect(marked(`${fixture}=== skills/bundles/a.yaml\nname: a\nskills: [${'résumé'.normalize('NFD')}]\n`)).toEqual([]);
});
