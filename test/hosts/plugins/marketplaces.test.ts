// What stops a plugin between its repository and the real programs.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codex } from '../../../server/src/core/hosts/assistants/codex/index.js';
import { RESERVED_BY_CODEX } from '../../../server/src/core/hosts/plugins/codex.js';
import { fateOf } from '../../../server/src/core/index/fate.js';
import { offer } from '../../../server/src/core/index/offer.js';
import { select } from '../../../server/src/core/index/selection.js';
import { disk } from '../../../server/src/workspace/disk.js';
import { Workspace } from '../../../server/src/workspace/workspace.js';
import { installClaudeCode, installCodex, listCopilotSkills, runCopilot } from '../../support/assistants.js';
import { findingsOf, MACHINE, skill, tempFolder, writeFixture } from '../../support/fixture.js';
import { commitAll } from '../../support/git.js';
import { runIsolated } from '../../support/isolation.js';
import { CODEX, entry, manifest, marketplace, plugin } from '../../unit/plugins/fixtures.js';
import { converse, write } from '../assistants/session.js';
import { claudeCodeSession, PROGRAMS } from './programs.js';

const CODEX_MARKET = '.agents/plugins/marketplace.json';

const open = (top: string, hosts?: string[]) =>
  new Workspace({ disk, machine: MACHINE, openedFolders: [top], hosts }).library;
const isFaulty = (top: string, hosts?: string[]) =>
  findingsOf(open(top, hosts)).some(({ severity }) => severity !== 'info');

const RUN = {
  'claude-code': (args: string[], home: string) => runIsolated(installClaudeCode(), args, { home }),
  codex: (args: string[], home: string) => runIsolated(installCodex(), args, { home }),
  copilot: (args: string[], home: string) => runCopilot(args, { home }),
};
type HostId = keyof typeof RUN;

async function install(id: HostId, source: string, name: string, home = tempFolder()) {
  await RUN[id](['plugin', 'marketplace', 'add', source], home);
  const { exitCode } = await RUN[id](['plugin', id === 'codex' ? 'add' : 'install', name], home);
  return { home, isInstalled: exitCode === 0 };
}

async function sentByCodex(home: string, prompt: string): Promise<string> {
  const settings = [
    'model="gpt-5.5"',
    'model_provider="s"',
    'model_providers.s={name="s",base_url="MODEL_URL",wire_api="responses"}',
  ];
  const args = ['exec', '--skip-git-repo-check', ...settings.flatMap((setting) => ['-c', setting]), prompt];
  const [{ input }] = await converse({ api: 'openai', program: installCodex(), args, calls: [] }, { home });
  return input.flatMap(({ content = [] }: any) => content.map(({ text }: any) => text)).join('\n');
}

test.each(Object.keys(RUN) as HostId[])("%s knows a marketplace only by its file's name for it", async (id) => {
  for (const name of ['office@acme', 'office@Acme', 'office@kits', 'ofice@acme']) {
    const readme = `=== README.md\n/plugin marketplace add acme/kits\n/plugin install ${name}\n`;
    const top = writeFixture(marketplace([entry('office')]) + plugin('office') + readme, join(tempFolder(), 'kits'));
    expect.soft(isFaulty(top), name).toBe(!(await install(id, top, name)).isInstalled);
  }
});

test('Codex refuses the same names, places and sources', async () => {
  const path = './plugins/office';
  const listings = [
    ...[...RESERVED_BY_CODEX, 'openai-tools'].map((name) => marketplace([entry('office')], CODEX_MARKET, name)),
    marketplace([entry('office')], '.codex-plugin/marketplace.json'),
    ...[
      { source: 'local', path },
      { path },
      { type: 'local', path },
      { source: 'github', repo: 'acme/office' },
      './',
    ].map((source) => marketplace([{ name: 'office', source }], CODEX_MARKET)),
  ];
  for (const listing of listings) {
    const top = writeFixture(listing + plugin('office'));
    const { isInstalled } = await install('codex', top, `office@${/"name":"(.*?)"/.exec(listing)?.[1]}`);
    expect.soft(isFaulty(top), listing).toBe(!isInstalled);
  }
});

test.each(Object.keys(PROGRAMS) as HostId[])('%s gets nothing from a source above the plugin', async (id) => {
  const top = writeFixture(marketplace([{ name: 'office', source: './plugins' }]) + plugin('office'));
  expect(await PROGRAMS[id]([{ top, name: 'acme', plugins: ['office'] }])).toEqual([]);
  expect(isFaulty(top, [id])).toBe(true);
});

test('Claude Code brings a dependency from another marketplace only when that is allowed', async () => {
  const other = writeFixture(marketplace([entry('mail')], undefined, 'other') + plugin('mail'));
  for (const allowed of [[], ['other']]) {
    for (const dependency of ['mail@other', { name: 'mail', marketplace: 'other' }]) {
      const listing = {
        name: 'acme',
        owner: { name: 'Acme' },
        plugins: [entry('tools')],
        allowCrossMarketplaceDependenciesOn: allowed,
      };
      const top = writeFixture(
        manifest(listing, '.', '.claude-plugin/marketplace.json') +
          manifest({ dependencies: [dependency] }, 'plugins/tools') +
          skill('plugins/tools/skills/pdf'),
      );
      const home = tempFolder();
      await RUN['claude-code'](['plugin', 'marketplace', 'add', other], home);
      await install('claude-code', top, 'tools@acme', home);
      const loads = (await claudeCodeSession(home)).includes('- tools:pdf');
      expect([loads, isFaulty(top)]).toEqual([allowed.length > 0, allowed.length === 0]);
    }
  }
});

test.each([
  ['codex', (home: string) => sentByCodex(home, 'hi')],
  ['copilot', async (home: string) => JSON.stringify(await listCopilotSkills({ home }))],
] as const)('%s gets no skill of a submodule, as we warn', async (id, offered) => {
  const [inner, home] = [writeFixture(skill('vendored')), tempFolder()];
  const top = writeFixture(
    marketplace([entry('office', { description: 'Works.' })]) +
      manifest({ name: 'office', skills: ['./skills', './vendor'] }, 'plugins/office') +
      skill('plugins/office/skills/own-work'),
  );
  // The address stands for a remote one, which Git is told to find on the disk.
  write(
    join(home, '.gitconfig'),
    `[protocol "file"]\nallow = always\n[url "${top}"]\ninsteadOf = https://example.test/acme.git\n`,
  );
  for (const folder of [inner, top]) commitAll(folder);
  execFileSync('git', ['submodule', '--quiet', 'add', inner, 'plugins/office/vendor'], {
    cwd: top,
    env: { PATH: process.env.PATH, HOME: home },
  });
  commitAll(top);
  await install(id, 'https://example.test/acme.git', 'office@acme', home);
  const sent = await offered(home);
  expect(sent).toContain('own-work');
  expect(sent).not.toContain('vendored');
  expect(isFaulty(top, [id])).toBe(true);
});

test.each([
  ['plugin.json', 'altered'],
  [CODEX, 'loads'],
])('a user who names a long skill on Codex gets what we show, with a manifest in %s', async (file, verdict) => {
  const keys = file === CODEX ? {} : { $schema: 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json' };
  const top = writeFixture(
    marketplace([entry('tools')], CODEX_MARKET) +
      manifest(keys, 'plugins/tools', file) +
      skill('plugins/tools/skills/pdf', '次の欄に記入する。\n'.repeat(400)),
  );
  const sent = await sentByCodex((await install('codex', top, 'tools@acme')).home, '$tools:pdf');
  const library = open(top);
  const { view } = offer(library, select(library, { folder: top, selectors: ['@tools'], host: 'codex' }));
  const textIn = (invocation = '') => /<\/path>\n(.*)\n<\/skill>/s.exec(invocation)?.[1];
  expect(textIn(sent)).toBe(textIn(view.invoke?.(view.entries[0].skill, '')) ?? 'no text');
  expect(fateOf(library, codex, `${top}/plugins/tools/skills/pdf/SKILL.md`).verdict).toBe(verdict);
});
