import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../../support/cli.js';
import { skill, writeFixture } from '../../support/fixture.js';

const PROJECT = `${skill('skills/pdf', 'Fill in $ARGUMENTS.')}${skill('skills/docx')}${skill('skills/cut', 'Body.', 'Before --- after.')}=== skills/bundles/docs.yaml
name: docs
skills: pdf, docx
instruction: Keep the layout.
`;

const json = async (...args: string[]) =>
  JSON.parse((await runCli(writeFixture(PROJECT), [...args, '--format', 'json'])).stdout);

test('preview shows the reference catalog, its tool and the activation result by default', async () => {
  const shown = await json('preview', 'pdf');
  expect(shown).toMatchObject({ host: 'spec', tools: [{ name: 'activate_skill' }] });
  expect(shown.skills).toMatchObject([{ name: 'pdf', verdict: 'loads', reasons: [], description: 'Handles pdf.' }]);
  expect(shown.catalog).toContain('<description>\nHandles pdf.\n</description>');
  expect(shown.catalog).not.toContain('Fill in');
  expect(shown.skills[0].activation).toContain('Fill in $ARGUMENTS.');
});

test('preview shows a bundle on the host that has bundles, with its instruction', async () => {
  const shown = await json('preview', '@docs');
  expect(shown.host).toBe('praisonai');
  expect(shown.skills.map(({ name }: any) => name)).toEqual(['pdf', 'docx']);
  expect(shown.catalog).toContain('<instruction>Keep the layout.</instruction>');
});

test('preview gives the description that the host keeps, and the body after substitution', async () => {
  const shown = await json('preview', 'skills/cut', 'pdf', '--host', 'claude-code', '--args', 'tax.pdf');
  expect(shown.skills[0]).toMatchObject({ verdict: 'altered', description: 'Before' });
  expect(shown.skills[1].invocation).toContain('Fill in tax.pdf.');
});

test('hosts gives each verdict with the line of its reason', async () => {
  const { stdout } = await runCli(writeFixture(PROJECT), ['hosts', 'cut', '--host', 'codex,praisonai,claude-code']);
  expect(stdout).toMatch(/^cut +loads +altered +altered$/m);
  expect(stdout).toMatch(/^skills\/cut\/SKILL.md:3:14: altered on praisonai/m);
});

test('budget says whose description a host drops, and that its figures are estimates', async () => {
  const many = Array.from({ length: 40 }, (_, index) => skill(`skills/s${index}`, 'Body.', 'Word '.repeat(200))).join(
    '',
  );
  const { stdout } = await runCli(writeFixture(many), ['budget', '--host', 'claude-code']);
  expect(stdout).toMatch(/^s0 +\d+ +\d+ +whole$/m);
  expect(stdout).toMatch(/^s9 +\d+ +\d+ +dropped$/m);
  expect(stdout).toContain('estimates');
});

test('a view of the current folder is headed by its name', async () => {
  const folder = writeFixture(PROJECT);
  const { stdout } = await runCli(folder, ['budget']);
  expect(stdout.split(' on ')[0]).toBe(basename(folder));
});

test("explain prints a rule's page", async () => {
  const { stdout } = await runCli(writeFixture(''), ['explain', 'name-folder-mismatch']);
  expect(stdout).toMatch(/^# name-folder-mismatch\n[\s\S]*## Flagged[\s\S]*## Fine/);
});
