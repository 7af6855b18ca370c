// The values here are those of the real program, which `npm run test:hosts` runs.
import { expect, test } from 'vitest';
import { load, outcomeOn, ROOT, skillText } from './assistants.js';

test.each([
  ['a byte order mark', `\ufeff${skillText('mail')}`, 'loads'],
  ['a colon in a value', skillText('mail', 'Use when: asked'), 'loads: Use when: asked'],
  ['"yes" as description', skillText('mail', 'yes'), 'loads: yes'],
  ['a date as description', skillText('mail', '2024-01-15'), 'skipped wrong-type'],
  ['a number as name', skillText('123'), 'skipped wrong-type'],
  ['two bracketed hints', skillText('mail', 'Sorts mail.', 'argument-hint: [a] [b]'), 'skipped invalid-yaml'],
  ['a repeated key', skillText('mail', 'Sorts mail.', 'description: Again.'), 'skipped duplicate-key'],
  ['no description', '---\nname: mail\n---\n', 'altered missing-field: '],
])('OpenCode reads %s', (_, content, expected) => {
  expect(outcomeOn('opencode', content)).toBe(expected);
});

test('OpenCode substitutes arguments only when the user names the skill', () => {
  const { view, skills } = load('opencode', { mail: skillText('mail', 'Sorts.', '', '$1 to $2'), 'mail/a.md': '' });
  expect(view.invoke?.(skills[0], 'one two three')).toMatch(/^one to two three\n/);
  const { text, effect } = view.call(view.activationCall(skills[0]));
  expect(text).toContain('# Skill: mail\n\n$1 to $2\n');
  expect(text).toContain(`<skill_files>\n<file>${ROOT}/mail/a.md</file>\n</skill_files>`);
  expect(effect?.kind).toBe('activate');
});

test('OpenCode gives the model only the first 2,000 lines of a skill, and a note says so', () => {
  const { view, skills } = load('opencode', {
    mail: skillText('mail', 'Sorts.', '', `${'A line.\n'.repeat(2100)}End.`),
  });
  expect(view.call(view.activationCall(skills[0])).text).not.toContain('End.');
  expect(view.notes.join()).toContain('only the start of "mail"');
});
