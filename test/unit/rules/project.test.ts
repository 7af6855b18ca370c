import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { runRules } from '../../../server/src/core/rules/check.js';
import { rules } from '../../../server/src/core/rules/index.js';
import { ruleIndex, rulePage } from '../../../server/src/core/rules/pages.js';
import { suppressionFixes } from '../../../server/src/core/rules/suppression.js';
import { checkDiagnostics, openFixture, skill, TOP } from '../../support/fixture.js';

const LINK = 'Read [the fields](fields.md).';

test('docs/rules is what `npm run docs` writes', () => {
  const written = Object.fromEntries(
    readdirSync('docs/rules').map((name) => [name, readFileSync(`docs/rules/${name}`, 'utf8')]),
  );
  expect(written).toEqual({
    'README.md': ruleIndex(rules),
    ...Object.fromEntries(rules.map((rule) => [`${rule.id}.md`, rulePage(rule)])),
  });
});

test('skillglass.yaml is checked on the exact word', () => {
  checkDiagnostics(`
=== skillglass.yaml
hosts: [codex, strands]
               ^^^^^^^ error invalid-config: There is no host "strands"
exclude: vendor
         ^^^^^^ error invalid-config: "exclude" must be a list, but is the text "vendor"
rule: {}
^^^^ error invalid-config: Unknown key "rule"
rules:
  missing-references: off
  ^^^^^^^^^^^^^^^^^^ error invalid-config: There is no rule "missing-references"; the nearest is "missing-reference"
  invalid-name: warn
                ^^^^ error invalid-config: "invalid-name" must be error, warning, info or off
options:
  strands-py: { strict: 1, stricter: true }
                        ^ error invalid-config: "strict" must be true or false, but is the number 1
                           ^^^^^^^^ error invalid-config: There is no strands-py option "stricter"
`);
});

test.each([
  ['hosts: [codex]\rexclude: [old]\r', 'carriage return'],
  ['rules:\n  invalid-name:\u00a0off\n', 'no-break space'],
])('%j in skillglass.yaml gets one message that names the cause', (text, cause) => {
  expect(openFixture(`=== skillglass.yaml\n${text}`).findings()).toMatchObject([
    { message: expect.stringContaining(cause) },
  ]);
});

test('an empty skillglass.yaml is fine', () => {
  checkDiagnostics('=== skillglass.yaml\n# Nothing yet.\n');
});

test('rule levels and excludes apply', () => {
  const config = '=== skillglass.yaml\nrules: { missing-reference: info }\nexclude: [test/fixtures/**, ./old]\n';
  const project = openFixture(config + skill('skills/a', LINK) + skill('test/fixtures/b', LINK) + skill('old/c', LINK));
  expect(project.findings()).toMatchObject([{ file: `${TOP}/skills/a/SKILL.md`, severity: 'info' }]);
});

test('a rule that throws is reported and does not stop the others', () => {
  const { library } = openFixture(skill('skills/a', LINK));
  const failing = { ...rules[0], id: 'failing', skill: () => JSON.parse('{') };
  const found = runRules(library, `${TOP}/skills/a/SKILL.md`, [failing, ...rules]);
  expect(found.map(({ rule }) => rule)).toEqual(['internal-error', 'missing-reference']);
  expect(found[0].message).toContain('failing');
});

describe('suppression', () => {
  test('covers the next line only, and an example of it in a fence covers nothing', () => {
    checkDiagnostics(`${skill('skills/a', '')}<!-- skillglass-disable-next missing-reference -- written at install -->
Read [one](one.md).
Read [two](two.md).
           ^^^^^^ error missing-reference

\`\`\`
<!-- skillglass-disable-file missing-reference -->
\`\`\`
`);
  });

  const places = {
    'a paragraph': skill('skills/a', LINK),
    'a table': skill('skills/a', '| File |\n|---|\n| [fields](fields.md) |'),
    'a nested list': skill('skills/a', `- Steps\n  - ${LINK}`),
    'a fence': skill('skills/a', '```sh\ncd x\npython {baseDir}/scripts/fill.py\n```'),
    'a header with CRLF': '=== skills/a/SKILL.md crlf\n---\nname: b\ndescription: Does a.\n---\nBody.\n',
    'a folded value': skill('skills/a', 'Body.', `>\n  ${'word '.repeat(200)}\n  ${'more '.repeat(20)}end`),
    'a bundle': `${skill('skills/a')}=== skills/bundles/b.yaml\nname: b\nskills:\n  - a\n  - gone\n`,
  };
  test.each(Object.entries(places))('is written by its quick fixes for a finding in %s', (_, fixture) => {
    for (const index of [0, 1]) {
      const project = openFixture(fixture);
      const [finding, ...others] = project.findings();
      expect(others).toEqual([]);
      project.apply(suppressionFixes(project.library, finding, finding.file)[index].changes);
      expect(project.findings()).toEqual([]);
    }
  });
});
