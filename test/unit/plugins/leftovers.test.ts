// Which manifests and entries users really install from, and which are left over.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { disk } from '../../../server/src/workspace/disk.js';
import { Workspace } from '../../../server/src/workspace/workspace.js';
import { runCli } from '../../support/cli.js';
import { findingsOf, MACHINE, openFixture, skill, tempFolder, writeFixture } from '../../support/fixture.js';
import { findingsIn } from '../rules/skill-text.js';
import { onlyRemarks, seriousIn, tellsApart } from '../rules/telling-apart.js';
import { CODEX, entry, manifest, marketplace, plugin } from './fixtures.js';

test('with no README, one plugin without an entry is forgotten, and several are a choice', () => {
  const levels = (...names: string[]) =>
    findingsIn(marketplace([entry('office')]) + names.map((name) => plugin(name)).join('')).map((one) => one.severity);
  expect(levels('office', 'legal')).toEqual(['warning']);
  expect(levels('office', 'legal', 'mail')).toEqual(['info', 'info']);
});

onlyRemarks(
  'version-mismatch',
  [[marketplace([entry('office')]), '']],
  (outer) =>
    outer +
    plugin('office') +
    marketplace([{ name: 'office', source: './', version: '1.0.0' }], 'plugins/office/.claude-plugin/marketplace.json'),
);

onlyRemarks(
  'version-mismatch',
  [[marketplace([entry('office')]) + plugin('office'), '']],
  (others) =>
    others + manifest({ version: '5.0.0' }) + manifest({ version: '2.0.0' }, '.', CODEX) + skill('skills/pdf'),
);

onlyRemarks(
  'invalid-manifest',
  [['plugins', 'kit/legal']],
  (folder) =>
    marketplace([entry('office')]) +
    plugin('office') +
    manifest({ name: 'legal', hooks: 'a.json' }, folder) +
    skill('kit/legal/skills/sign'),
);

onlyRemarks(
  'invalid-manifest',
  [['', skill('skills/pdf')]],
  (own) =>
    marketplace([entry('office')]) +
    plugin('office') +
    manifest({ skills: './plugins/office/skills', hooks: 'a.json' }) +
    own,
);

onlyRemarks(
  'invalid-manifest',
  [['office', 'legal']],
  (name) =>
    `${marketplace([entry('office')])}${plugin('office')}=== README.md\nWe offer office and legal.\n` +
    manifest({ name, hooks: 'a.json' }, 'backups/may') +
    skill('backups/may/skills/pdf'),
);

onlyRemarks(
  'invalid-manifest',
  [['other', 'tools']],
  (name) =>
    marketplace([{ name, source: { source: 'github', repo: 'acme/tools' } }]) + manifest({ commands: 'commands' }),
);

onlyRemarks(
  'broken-plugin-path',
  [['plugins/office/extras', 'extras']],
  (folder) =>
    marketplace([entry('office')]) +
    plugin('office') +
    marketplace([entry('gone'), entry('legal')], `${folder}/.claude-plugin/marketplace.json`, 'extras') +
    skill(`${folder}/plugins/legal/skills/sign`),
);

onlyRemarks(
  'unlisted-plugin',
  [['', '=== plugins/legal/.github/plugin/plugin.json\n{ "name": "legal" }\n']],
  (forCopilot) =>
    marketplace([entry('office')]) +
    marketplace([entry('office'), entry('legal')], '.github/plugin/marketplace.json') +
    `${plugin('office')}${plugin('legal')}${forCopilot}=== README.md\nPlugins.\n`,
);

tellsApart(
  'invalid-manifest',
  [['{ "description": "Again." }', '{ "commands": "./commands" }']],
  (keys) => marketplace([entry('office'), entry('office', JSON.parse(keys))]) + plugin('office'),
);

onlyRemarks(
  'broken-plugin-path',
  [['acme', 'extras']],
  (name) =>
    marketplace([entry('office')]) +
    plugin('office') +
    marketplace([entry('office')], 'plugins/.claude-plugin/marketplace.json', name),
);

const broken = (folder: string) =>
  `${manifest({ name: 'legal', commands: 'commands' }, folder)}${skill(`${folder}/skills/sign`)}`;
const besideOffice = (text: string) => marketplace([entry('office')]) + plugin('office') + text;

test.each([
  [`${broken('plugins/legal')}=== README.md\nPlugins.\n`, []],
  [broken('_archive/legal'), []],
  [manifest({ name: 'legal', skills: './gone' }, 'plugins/legal'), []],
  [`${broken('kit/legal')}=== README.md\nRun \`claude --plugin-dir kit/legal\`.\n`, ['invalid-manifest']],
  [`${broken('plugins/legal')}=== README.md\nPlugins.\n=== plugins/legal/install.sh\n`, ['invalid-manifest']],
  [broken('plugins/legal'), ['invalid-manifest', 'unlisted-plugin']],
  [`${broken('plugins/legal')}=== README.md\n/plugin install legal\n`, ['invalid-manifest', 'unlisted-plugin']],
])('a plugin that its marketplace passes over is only remarked on, unless it was forgotten: %#', (text, serious) => {
  expect(seriousIn(besideOffice(text)).sort()).toEqual(serious);
  expect(findingsIn(besideOffice(text)).filter(({ rule }) => rule !== 'unlisted-plugin')).not.toEqual([]);
});

test('a plugin that is not listed yet is judged in full when its own folder is checked', () => {
  const top = writeFixture(besideOffice(`${broken('plugins/legal')}=== README.md\nPlugins.\n=== skillglass.yaml\n`));
  const { library } = new Workspace({ disk, machine: MACHINE, openedFolders: [join(top, 'plugins/legal')] });
  expect(findingsOf(library)).toContainEqual(expect.objectContaining({ rule: 'invalid-manifest', severity: 'error' }));
});

test('and when a path names it or lies in it, with or without stored results', async () => {
  const cwd = writeFixture(besideOffice(`${broken('plugins/legal')}=== README.md\nPlugins.\n=== skillglass.yaml\n`));
  const cache = { SKILLGLASS_CACHE: tempFolder() };
  const exitOf = async (path: string) => (await runCli(cwd, ['check', path], cache)).code;
  expect([await exitOf('.'), await exitOf('plugins/legal'), await exitOf('plugins')]).toEqual([0, 1, 0]);
  expect(await exitOf('plugins/legal/.claude-plugin/plugin.json')).toBe(1);
});

tellsApart(
  'invalid-manifest',
  [['office', 'legal']],
  (second) =>
    marketplace([entry('office'), entry('legal'), { ...entry(second), name: 'office' }]) +
    plugin('office') +
    plugin('legal'),
);

tellsApart(
  'unshipped-skill',
  [['pdf mail plan post sign', 'pdf mail sign']],
  (names) =>
    manifest() +
    ['pdf', 'mail', 'plan', 'post'].map((name) => skill(`skills/${name}`)).join('') +
    names
      .split(' ')
      .map((name) => skill(`skills/for-codex/${name}`))
      .join(''),
);

test("Claude Code is no target of a marketplace that is only kept beside another host's", () => {
  const ownerless = manifest({ name: 'acme', plugins: [entry('office')] }, '.', '.claude-plugin/marketplace.json');
  const forCodex =
    marketplace([entry('office')], '.agents/plugins/marketplace.json') +
    manifest({ name: 'office' }, 'plugins/office', CODEX) +
    skill('plugins/office/skills/pdf');
  const fixture = `${ownerless}${forCodex}=== README.md\nRun \`codex plugin marketplace add acme/plugins\`.\n`;
  expect(findingsIn(fixture)).toEqual([]);
  expect(openFixture(fixture, { hosts: ['claude-code'] }).findings()).toMatchObject([{ rule: 'invalid-manifest' }]);
  for (const offered of [
    ownerless + forCodex,
    `${fixture}Or \`/plugin install office@acme\`.\n`,
    `${fixture}适用于 Claude Code\n`,
    fixture + manifest({ name: 'office' }, 'plugins/office'),
  ])
    expect(seriousIn(offered)).toEqual(['invalid-manifest']);
});

test('nothing is missing from a plugin that is a submodule and not checked out', () => {
  const rules = (made: string) => {
    const top = writeFixture(marketplace([entry('office', { skills: ['./kit/pdf'] })]));
    mkdirSync(join(top, made), { recursive: true });
    return findingsOf(new Workspace({ disk, machine: MACHINE, openedFolders: [top] }).library).map(({ rule }) => rule);
  };
  expect(rules('plugins/office')).toEqual([]);
  expect(rules('plugins/office/kit')).toEqual(['broken-plugin-path']);
});

test("a path that starts from the marketplace's top is mended", () => {
  const listing = marketplace([entry('office', { skills: ['./plugins/office/kit'] })]);
  const project = openFixture(listing + skill('plugins/office/kit/pdf'));
  const [found] = project.findings();
  expect(found.message).toMatch(/starts from the plugin's folder.*loads no skill from there/);
  project.apply(found.fixes[0].changes);
  expect(project.findings()).toEqual([]);
});

tellsApart(
  'unshipped-skill',
  [['cursor', 'codex']],
  (folder) =>
    manifest({}, '.', CODEX) +
    manifest({ skills: `./${folder}/skills` }, '.', '.cursor-plugin/plugin.json') +
    skill(`${folder}/skills/pdf`),
);

tellsApart('invalid-manifest', [['kit/references/legal', 'kit/legal']], broken);
