import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { openFixture } from '../../support/fixture.js';
import { fixSafely, PDF } from './skill-text.js';

const options = { seed: 1, numRuns: 100 };
const lineEnd = fc.constantFrom('\n', '\r\n');
const headerOf = (text: string) => text.split(/^---\r?$/m)[1];

test('a safe fix keeps the words, the comments, the order and the line ends; it parses; and it is final', () => {
  const opening = fc.constantFrom('Use', 'Формы', '@team', '`pdf`', '*.pdf', '[beta]', '%', '"PDF"', '{a}');
  const word = fc.constantFrom(
    'when:',
    'forms',
    'C#',
    '"hi"',
    "it's",
    'C:\\dir',
    'a:b',
    '---',
    '表单',
    '😀',
    '[x]',
    '&',
    '*',
    '$&',
    '-',
  );
  const hosts = fc.constantFrom([], ['claude-code'], ['praisonai', 'codex']);
  fc.assert(
    fc.property(
      opening,
      fc.array(word, { maxLength: 6 }),
      fc.boolean(),
      lineEnd,
      fc.boolean(),
      hosts,
      (first, words, isWrapped, eol, isLate, hosts) => {
        const lines = [[first, ...words].join(' '), 'Use when: asked'];
        const description = `description: ${lines.join(isWrapped ? '\n  ' : ' ')}`;
        const header = `# top\nname: 'pdf' # same line\n${description}\n# between\nlicense: MIT\nlicense: MIT\nmetadata:\n  v: 1.10`;
        const project = openFixture('', { hosts });
        const body = `Body: stays ---${eol}`;
        project.disk.write(
          `/project/${PDF}`,
          `\ufeff${isLate ? eol : ''}---${eol}${header.replaceAll('\n', eol)}${eol}---${eol}${body}`,
        );
        expect(fixSafely(project)).toBeGreaterThan(0);

        const text = project.text(PDF);
        for (const version of ['1.1', '1.2'] as const) {
          expect(Object.entries(parse(headerOf(text), { version }))).toEqual([
            ['name', 'pdf'],
            ['description', lines.join(' ')],
            ['license', 'MIT'],
            ['metadata', { v: '1.10' }],
          ]);
        }
        expect(text.startsWith(`---${eol}# top${eol}name: 'pdf' # same line${eol}`)).toBe(true);
        expect(text).toContain(`${eol}# between${eol}`);
        expect(text.endsWith(body)).toBe(true);
        expect(new Set(text.match(/\r?\n/g))).toEqual(new Set([eol]));
        expect(fixSafely(project)).toBe(0);
      },
    ),
    options,
  );
});

test('safe fixes never change a value of a header that was valid', () => {
  const value = fc.constantFrom(
    'a --- b',
    '"a ---- b"',
    '>\n  a --- b\n  c',
    '|-\n  a\n  ---x',
    'a #b',
    'yes',
    "'it''s'",
    '&x a',
    'a\n  b',
  );
  fc.assert(
    fc.property(
      value,
      value,
      lineEnd,
      fc.constantFrom([], ['copilot'], ['agentscope'], ['upsonic']),
      (a, b, eol, hosts) => {
        const before = `---\nname: pdf\ndescription: ${a}\ncompatibility: ${b}\n---\nGo.\n`.replaceAll('\n', eol);
        const project = openFixture('', { hosts });
        project.disk.write(`/project/${PDF}`, before);
        fixSafely(project);
        expect(parse(headerOf(project.text(PDF)))).toEqual(parse(headerOf(before)));
      },
    ),
    options,
  );
});

test("safe fixes keep a bundle's members, in order", () => {
  const members = fc.array(fc.constantFrom('a', 'b', 'c', '@x', '@y'), { minLength: 1, maxLength: 7 });
  const layouts = [
    (names: string[]) => `\n${names.map((name) => `  - ${name}`).join('\n')}`,
    (names: string[]) => ` [${names.join(', ')}] # ours`,
    (names: string[]) => ` ${names.join(', ')}`,
    (names: string[]) => ` "${names.join(' ')}"`,
  ];
  fc.assert(
    fc.property(members, fc.constantFrom(...layouts), lineEnd, (names, layout, eol) => {
      const project = openFixture('');
      project.disk.write(
        '/project/skills/bundles/all.yaml',
        `name: all\nskills:${layout(names)}\n`.replaceAll('\n', eol),
      );
      fixSafely(project);
      const { skills } = parse(project.text('skills/bundles/all.yaml'));
      expect(Array.isArray(skills) ? skills : skills.split(/[, ]+/)).toEqual([...new Set(names)]);
    }),
    options,
  );
});
