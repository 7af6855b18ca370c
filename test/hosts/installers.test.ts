import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import pLimit from 'p-limit';
import { describe, expect, test } from 'vitest';
import { fromCondaForge } from '../../scripts/tools.mjs';
import type { Reading } from '../../server/src/core/hosts/host.js';
import { requireHost } from '../../server/src/core/hosts/index.js';
import { disk } from '../../server/src/workspace/disk.js';
import { runSkillsCli } from '../support/assistants.js';
import { unpackedCorpus } from '../support/corpus.js';
import { skill, tempFolder, writeFixture } from '../support/fixture.js';
import { commitAll } from '../support/git.js';
import { runIsolated } from '../support/isolation.js';
import { inProjects, write, writeAlone } from './assistants/session.js';
import { compareWithRealHost } from './harness/compare.js';

function runGhSkill(args: string[], cwd: string) {
  const program = join(fromCondaForge('gh', ['gh=2.102.0']), 'bin/gh');
  return runIsolated(program, ['skill', ...args], { cwd, env: { GH_TELEMETRY: 'false', GH_NO_UPDATE_NOTIFIER: '1' } });
}

/** Its list gives each name on a line, and the description two lines below. */
async function listWithSkillsCli(repository: string) {
  const { stdout } = await runSkillsCli(['add', repository, '--list'], {});
  const rows = [...stripVTControlCharacters(stdout).matchAll(/^│ {4}(\S.*)\n│\n│(?: {6}([^\n]*))?$/gm)];
  const listed = rows.map(([, name, description = '']) => ({ name, description }));
  return { listed, refusals: stdout };
}

compareWithRealHost({
  host: 'skills-cli',
  observe: (inputs, scratch) =>
    inProjects(inputs, { scratch, root: 'skills', size: 700 }, async (skills, project) => {
      for (const { input, folder } of skills) input.writeTo(folder);
      const { listed, refusals } = await listWithSkillsCli(project);
      const taken = skills
        .map(({ folder }) => folder)
        .filter((folder) => !refusals.includes(`Skipped ${folder}/SKILL.md`))
        .sort();
      expect(listed).toHaveLength(taken.length);
      return skills.map(({ input, folder }) => {
        const skill = listed[taken.indexOf(folder)];
        return { input, folder, real: skill ? { outcome: 'loaded', ...skill } : { outcome: 'skipped' } };
      });
    }),
});

compareWithRealHost({
  host: 'gh-skill',
  observe: (inputs, scratch) =>
    inProjects(inputs, { scratch, root: 'skills', size: 700 }, async (batch, project) => {
      // Its reports name a skill and not its file, so each gets a scope of its own.
      const skills = batch.map(({ input }, index) => ({
        input,
        folder: join(project, `skills/s${index}`, input.folderName),
      }));
      skills.forEach(writeAlone);
      const { stdout: report } = await runGhSkill(['publish', '--dry-run'], project);
      const { stdout: list } = await runGhSkill(['install', '.', '--from-local'], project);
      return skills.map(({ input, folder }, index) => {
        const row = new RegExp(`^s${index}/(.*?)\t(.*)`, 'm').exec(list);
        const isRefused = !row || report.includes(`error\ts${index}/`);
        return { input, folder, real: isRefused ? { outcome: 'skipped' } : { outcome: 'loaded', name: row[1] } };
      });
    }),
});

/** What we say that the installer lists. */
function ours(id: string, repository: string, keeps = ({ outcome }: Reading) => outcome === 'loaded'): Reading[] {
  const host = requireHost(id);
  const context = { files: disk, options: {} };
  const readings = host.discovery.search!(repository, context)
    .map((path) => host.read({ ...disk.read(path), path, folder: dirname(path) }, context))
    .filter(keeps);
  const nameOf = (reading: Reading) => (reading.outcome === 'loaded' ? reading.name : reading.file.path);
  return readings.filter(
    (one, index) => host.collision === 'both' || readings.findIndex((other) => nameOf(other) === nameOf(one)) === index,
  );
}

const descriptionsOf = (skills: readonly object[]) => skills.map((skill: any) => skill.description as string).sort();

const PLACES = [
  ...[
    '',
    'skills',
    'skills',
    'skills/a',
    'skills/a/b',
    'skills/a/b/c',
    'skills/.curated',
    'skills/.other',
    'skills/dist',
  ],
  ...['.claude/skills', '.agents/skills/a', '.gemini/skills', 'plugins', 'plugins/p/skills', 'plugins/p/skills/a'],
  ...[
    'plugins/p/extra',
    'plugins/p/q/skills',
    'packages/p/skills',
    'docs/ja/skills/a',
    'a/b/c/d',
    'a/b/c/d/e',
    'build/a',
  ],
];
const MANIFESTS = {
  '.claude-plugin/plugin.json': [
    { name: 'p' },
    { name: 'p', skills: ['./plugins/p/extra/one'] },
    { name: 'p', skills: ['a/b/c/d/one'] },
  ],
  '.claude-plugin/marketplace.json': [
    { plugins: [{ name: 'p', source: './plugins/p' }] },
    {
      plugins: [
        { name: 'p', source: 'plugins/p' },
        { name: 'q', source: { source: 'github', repo: 'a/b' } },
      ],
    },
    { metadata: { pluginRoot: './plugins' }, plugins: [{ name: 'p', source: './p', skills: ['./extra/two'] }] },
  ],
  'skills-lock.json': [{ version: 1, skills: { one: { source: 'a/b' } } }],
};

/** Each skill's description is its path. */
function generatedRepositories(): string[] {
  const skill = fc.record({
    place: fc.constantFrom(...PLACES),
    name: fc.constantFrom('one', 'two', 'three', 'a'),
    kind: fc.constantFrom('plain', 'plain', 'plain', 'plain', 'plain', 'internal', 'linked'),
  });
  const layout = fc.record({
    skills: fc.uniqueArray(skill, { minLength: 1, maxLength: 7, selector: ({ place, name }) => `${place}/${name}` }),
    hasTop: fc.constantFrom(true, ...Array(11).fill(false)),
    manifests: fc.record(
      Object.fromEntries(Object.entries(MANIFESTS).map(([path, all]) => [path, fc.constantFrom<object>(...all)])),
      { requiredKeys: [] },
    ),
  });
  const numRuns = process.env.SKILLGLASS_FUZZ ? 400 : 20;
  return fc
    .sample(layout, { seed: Number(process.env.HOSTS_SEED ?? 1), numRuns, unbiased: true })
    .map(({ skills, hasTop, manifests }) => {
      const repository = tempFolder();
      for (const [path, manifest] of Object.entries(manifests)) write(join(repository, path), JSON.stringify(manifest));
      if (hasTop) write(join(repository, 'SKILL.md'), '---\nname: top\ndescription: top\n---\n');
      for (const { place, name, kind } of skills) {
        const path = join(place, name);
        const text = `---\nname: ${name}\ndescription: ${path}\n${kind === 'internal' ? 'metadata:\n  internal: true\n' : ''}---\n`;
        const folder = join(repository, path);
        if (kind === 'linked' && !existsSync(folder)) {
          const target = tempFolder();
          mkdirSync(dirname(folder), { recursive: true });
          symlinkSync(target, folder);
        }
        write(join(folder, 'SKILL.md'), text);
      }
      return repository;
    });
}

const corpusRepositories = () => readdirSync(unpackedCorpus()).map((name) => join(unpackedCorpus(), name));

describe.each([
  ['generated repositories', generatedRepositories],
  ["the corpus's repositories", corpusRepositories],
])('in %s', (_, repositories) => {
  test('skills-cli finds the same skills as the real program, and keeps the same namesakes', async () => {
    await pLimit(2).map(repositories(), async (repository) => {
      const { listed } = await listWithSkillsCli(repository);
      expect.soft(descriptionsOf(ours('skills-cli', repository)), repository).toEqual(descriptionsOf(listed));
    });
  });

  test('gh-skill finds the same skills as the real program', async () => {
    await pLimit(2).map(repositories(), async (repository) => {
      const { stdout } = await runGhSkill(['install', '.', '--from-local'], repository);
      const real = stdout.split('\n').filter((line) => line.includes('\t'));
      const found = ours('gh-skill', repository, () => true);
      expect.soft(found.length, `${repository}\n${stdout}`).toBe(real.length);
      if (repositories === corpusRepositories) return;
      const paths = found.map(({ file }) => relative(repository, file.folder) || 'top');
      expect.soft(paths.sort()).toEqual(real.map((line) => line.split('\t')[1]).sort());
    });
  });
});

test.each([
  ['skills-cli', (from: string, cwd: string) => runSkillsCli(['add', from, '--yes', '--agent', 'codex'], { cwd })],
  [
    'gh-skill',
    (from: string, cwd: string) => runGhSkill(['install', from, '--from-local', '--all', '--agent', 'codex'], cwd),
  ],
])('%s leaves the files behind that we say', async (id, install) => {
  const [repository, project] = [tempFolder(), tempFolder()];
  const needs = { inside: 'notes.md', outside: '../../style.md', data: 'metadata.json', linked: 'link.md' };
  for (const [name, path] of Object.entries(needs)) {
    const folder = join(repository, 'skills', name);
    write(join(folder, 'SKILL.md'), `---\nname: ${name}\ndescription: Writes.\n---\nRead ${path}.\n`);
    write(join(folder, name === 'linked' ? 'notes.md' : path), 'Text.');
  }
  symlinkSync('notes.md', join(repository, 'skills/linked/link.md'));
  await install(repository, project);
  const installed = (name: string, path: string) => join(project, '.agents/skills', name, path);
  for (const name of Object.keys(needs)) expect(readFileSync(installed(name, 'SKILL.md'), 'utf8')).toContain('Writes.');
  const lacking = Object.entries(needs).flatMap(([name, path]) => (existsSync(installed(name, path)) ? [] : name));
  const said = ours(id, repository).flatMap((skill: any) => (skill.reasons.length > 0 ? skill.name : []));
  expect(said.sort()).toEqual(lacking.sort());
});

test('gh-skill takes the right to run from a script, as we say', async () => {
  const [repository, project] = [
    writeFixture(`${skill('skills/pdf', 'Run `./fill.sh`.')}=== skills/pdf/fill.sh executable\n`),
    tempFolder(),
  ];
  await runGhSkill(['install', repository, '--from-local', '--all', '--agent', 'codex'], project);
  expect(statSync(join(project, '.agents/skills/pdf/fill.sh')).mode & 0o111).toBe(0);
  expect(requireHost('gh-skill').dropsModes).toBe(true);
});

test('gh-skill publishes no skill that is the whole repository, whatever its name', async () => {
  const repository = join(tempFolder(), 'notes');
  write(join(repository, 'SKILL.md'), '---\nname: notes\ndescription: Sorts notes.\n---\nSort them.\n');
  commitAll(repository);
  expect((await runGhSkill(['publish', '--dry-run'], repository)).stdout).toMatch(/error.*directory name "\."/);
  expect(ours('gh-skill', repository, () => true)).toMatchObject([{ outcome: 'skipped' }]);
});
