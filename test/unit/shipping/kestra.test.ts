import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../../support/cli.js';
import { skill, writeFixture } from '../../support/fixture.js';

const flowWith = (...skills: string[]) =>
  `=== flow.yaml\ntools:\n${skills.map((one) => `- type: io.kestra.plugin.ai.tool.Skill\n  skills: [${one}]\n`).join('')}`;

test('export writes the entry and a listing, and names what it cannot carry', async () => {
  const folder = writeFixture(`
=== skills/deploy/SKILL.md crlf
---
name: deploy
description: Ships it. Use when: asked
license: MIT
---
Tag \${{ github.sha }}.
See notes.md.
=== skills/deploy/notes.md bom
Be careful.
=== skills/deploy/scripts/run.sh executable
make
=== skills/deploy/empty.txt
=== skills/deploy/.env
KEY=private
=== skills/deploy/evals/evals.json
{}
=== skills/bundles/ops.yaml
{ name: ops, skills: [deploy], instruction: Ask first. }
`);
  writeFileSync(join(folder, 'skills/deploy/logo.png'), Buffer.from([0x89, 0x50, 0, 0xff]));
  const { code, stdout, stderr } = await runCli(folder, ['export', '@ops', '--to', 'kestra']);
  expect(code).toBe(0);
  expect(stdout).toBe(`systemMessage: |
  Ask first.

  When a request fits one of these skills, first call activate_skill with its exact name.
  - deploy: Ships it. Use when: asked
tools:
  - type: io.kestra.plugin.ai.tool.Skill
    skills:
      - name: deploy
        description: "Ships it. Use when: asked"
        content: |
          Tag \${% raw %}{{ github.sha }}{% endraw %}.
          See notes.md.
        resources:
          - relativePath: notes.md
            content: |
              Be careful.
          - relativePath: scripts/run.sh
            content: |
              make
`);
  expect(stderr).toBe(`deploy: a flow has no place for the header's "license".
deploy: a flow cannot hold binary or empty files, so it lacks "empty.txt" and "logo.png".
deploy: the model can read "scripts/run.sh", but not run scripts.
deploy: left out ".env" and "evals/".
`);
});

test('a round trip keeps the text, and the flow between has no findings', async () => {
  const body = '\n  Indented {{ a }} {% raw %}b{% endraw %} {# c\n\n---\nSee r/é f.md\n\n';
  const folder = writeFixture(`${skill('a/tricky', body, 'Fills {{ slots }}.')}=== a/tricky/r/é f.md\n\tno final {%`);
  await runCli(folder, ['export', 'tricky', '--to', 'kestra', '-o', 'flows/task.yaml']);
  expect(JSON.parse((await runCli(folder, ['check', 'flows', '--format', 'json'])).stdout).diagnostics).toEqual([]);
  expect(await runCli(folder, ['import', 'flows/task.yaml'])).toEqual({
    code: 0,
    stdout: 'Wrote skills/tricky\n',
    stderr: '',
  });
  for (const file of ['tricky/SKILL.md', 'tricky/r/é f.md'])
    expect(readFileSync(join(folder, 'skills', file), 'utf8')).toBe(readFileSync(join(folder, 'a', file), 'utf8'));
  expect((await runCli(folder, ['import', 'flows/task.yaml'])).stderr).toContain('skills/tricky exists already');
});

test('import makes valid names, merges identical skills and says what it could not resolve', async () => {
  const one = '{ name: Code_Review, description: Reviews., content: "Use {{ inputs.style }}." }';
  const folder = writeFixture(flowWith(one, `${one}, { name: far, description: Far., contentUri: "kestra:///a.md" }`));
  const { stdout, stderr } = await runCli(folder, ['import', 'flow.yaml', '-o', 'out']);
  expect(stdout).toBe('Wrote out/code-review\n');
  expect(stderr).toMatch(/named it "code-review".*\n.*expressions are kept as text.*\nLeft out the skill at line 5/);
  expect(readFileSync(join(folder, 'out/code-review/SKILL.md'), 'utf8')).toBe(
    '---\nname: code-review\ndescription: Reviews.\n---\nUse {{ inputs.style }}.',
  );
});

test.each([
  ...['../escape.md', '/absolute.md', '.git/config', 'SKILL.md'].map((path) => [
    `{ name: b, description: d, content: c, resources: [{ relativePath: ${path}, content: x }] }`,
    `The resource "${path}" of the skill at line 5 of "flow.yaml" cannot be a file in its folder.`,
  ]),
  ['{ name: a, description: other, content: c }', 'differs from an earlier one that is also named "a"'],
  ['{ name: b, content: c }', 'lacks a name, a description'],
  ['{ name: "b }', 'is not valid'],
])('import writes nothing when a flow has %s', async (bad, message) => {
  const folder = writeFixture(flowWith('{ name: a, description: d, content: c }', bad));
  expect(await runCli(folder, ['import', 'flow.yaml'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
  expect(readdirSync(folder)).toEqual(['flow.yaml']);
});

test('export refuses a skill that would fail the whole task', async () => {
  const folder = writeFixture(`${skill('good')}${skill('hollow', ' ')}`);
  const { code, stderr } = await runCli(folder, ['export', '--to', 'kestra', '-o', 'task.yaml']);
  expect([code, stderr]).toEqual([2, 'Kestra would not load "hollow": it has no body.\n']);
  expect(existsSync(join(folder, 'task.yaml'))).toBe(false);
});
