// What stops a plugin between the repository and the host: the README's commands, its entry, and the clone.
import { describe, expect, test } from 'vitest';
import { requireHost } from '../../../server/src/core/hosts/index.js';
import { fateOf } from '../../../server/src/core/index/fate.js';
import { runCli } from '../../support/cli.js';
import { openFixture, skill, TOP, tempFolder, writeFixture } from '../../support/fixture.js';
import { afterFix, findingsIn } from '../rules/skill-text.js';
import { onlyRemarks, seriousIn, tellsApart } from '../rules/telling-apart.js';
import { CODEX, entry, manifest, marketplace, plugin } from './fixtures.js';

const CODEX_MARKET = '.agents/plugins/marketplace.json';
const readme = (install: string, added = 'Acme-Inc/kits') =>
  `=== README.md\n/plugin marketplace add ${added}\n\n${install}\n`;
const collection = marketplace([entry('office')]) + plugin('office');

describe("the README's command", () => {
  tellsApart(
    'wrong-install-command',
    [
      ['/plugin install office@acme', '/plugin install office@kits'],
      ['/plugin install office@claude-plugins-official', 'claude plugin install office@Acme-Inc'],
      ['/plugin install mail@kits', 'codex plugin add office@Acme'],
      ['agy-plugin install office@kits', '`/plugin install office@acme-inc-kits`.'],
      ['/plugin install office@<marketplace>', '/plugin install ofice@acme'],
      ['<!-- /plugin install office@kits -->', '/plugin install --scope project office@kits'],
      ['/plugin install office@community-kits', '/plugin install ofice-plugin@acme'],
      [
        '<!-- skillglass-disable-next wrong-install-command -->\n/plugin install office@kits',
        '/plugin install office@kits',
      ],
      ['/plugin install plugin-a@acme', '/plugin install plugin-kit@acme'],
      ['/plugin install plugin-name@acme', '/plugin install legal@acme'],
    ],
    (install) => collection + readme(install),
  );

  tellsApart(
    'wrong-install-command',
    [
      ['acme/kits', 'https://github.com/acme/project.git'],
      ['your-org/project', 'git@github.com:acme/project.git'],
    ],
    (added) =>
      marketplace([{ name: 'tools', source: './' }]) +
      skill('skills/pdf') +
      readme('/plugin install tools@acme-project', added) +
      '=== .git/config\n[remote "origin"]\n\turl = git@github.com:Acme/project.git\n',
  );

  tellsApart(
    'wrong-install-command',
    [['acme/kits', 'acme/tools']],
    (added) => manifest({ repository: 'https://github.com/acme/tools' }) + skill('skills/pdf') + readme('', added),
  );

  tellsApart(
    'wrong-install-command',
    [['other', 'acme']],
    (name) => collection.replaceAll('=== ', '=== tools/') + readme(`/plugin install office@${name}`),
  );

  tellsApart(
    'wrong-install-command',
    [['codex plugin add office@acme-kits', 'codex plugin add office@acme']],
    (install) =>
      collection +
      marketplace([entry('office')], CODEX_MARKET, 'acme-kits') +
      readme(install).replace('README', 'readme'),
  );

  test('is reported once for all hosts, and mended everywhere', () => {
    const fixture =
      collection + marketplace([entry('office')], CODEX_MARKET) + readme('/plugin install office@kits\r\n'.repeat(2));
    expect(findingsIn(fixture)).toMatchObject([{ file: expect.stringContaining('README.md') }]);
    expect(afterFix(fixture).text('README.md').match(/@\w+/g)).toEqual(['@acme', '@acme']);
  });

  test('for a plugin without an entry earns one finding', () =>
    expect(seriousIn(collection + plugin('legal') + readme('/plugin install legal@acme'))).toEqual([
      'unlisted-plugin',
    ]));
});

const verdictOn = (host: string, fixture: string, path = 'plugins/office/skills/office-work/SKILL.md') =>
  fateOf(openFixture(fixture).library, requireHost(host), `${TOP}/${path}`).verdict;
const listedAs = (source: unknown, file?: string) => marketplace([{ name: 'office', source }], file);
const CLAUDE_MARKET = '=== .claude-plugin/marketplace.json\n';

test.each([
  ['claude-code', listedAs(undefined)],
  ['claude-code', listedAs('acme/office')],
  ['claude-code', listedAs({ type: 'git', url: 'https://example.com/a.git' })],
  ['claude-code', listedAs('./')],
  ['claude-code', listedAs('./plugins')],
  ['claude-code', listedAs('./plugins/office/.claude-plugin')],
  ['claude-code', `${CLAUDE_MARKET}${JSON.stringify([entry('office')])}\n`],
  ['codex', listedAs({ path: './plugins/office' }, CODEX_MARKET)],
  ['codex', listedAs({ source: 'github', repo: 'acme/office' }, CODEX_MARKET)],
  ['codex', marketplace([entry('office')], CODEX_MARKET, 'openai-curated')],
])('on %s a faulty entry is an error, and its skills are skipped: %s', (host, listing) => {
  const fixture = listing + plugin('office');
  expect(new Set(findingsIn(fixture).map(({ severity }) => severity))).toEqual(new Set(['error']));
  expect(verdictOn(host, fixture)).toBe('skipped');
});

test.each([
  listedAs('./'),
  listedAs({ type: 'local', path: './plugins/office' }, CODEX_MARKET),
  marketplace([entry('office')], '.codex-plugin/marketplace.json'),
])('a fix mends %s', (listing) => {
  const project = openFixture(listing + plugin('office'));
  project.apply(project.findings()[0].fixes[0].changes);
  expect(project.findings()).toEqual([]);
});

test('why says so too, of a source that holds no plugin', async () => {
  const whyFor = async (source: string) => {
    const path = writeFixture(listedAs(source) + plugin('office'));
    const known = { acme: { source: { source: 'directory', path }, installLocation: path } };
    const home = writeFixture(
      `=== .claude/settings.json\n{ "enabledPlugins": { "office@acme": true } }\n=== .claude/plugins/known_marketplaces.json\n${JSON.stringify(known)}\n`,
    );
    const env = { HOME: home, SKILLGLASS_SYSTEM_ROOT: tempFolder() };
    return (await runCli(tempFolder(), ['why', 'office-work', '--host', 'claude-code'], env)).stdout;
  };
  expect(await whyFor('./plugins/office')).toContain('Claude Code: offered');
  expect(await whyFor('./')).toContain('the source "./" holds no plugin');
});

test('an entry that fetches the plugin from elsewhere leaves its skills loading', () =>
  expect(verdictOn('claude-code', listedAs({ source: 'github', repo: 'acme/office' }) + plugin('office'))).toBe(
    'loads',
  ));

test('a skill that a host meets only through a link that it does not follow is skipped', () => {
  const linked = (link: string) => `${skill('kit/pdf')}=== ${link}\n`;
  expect(verdictOn('codex', linked('.agents/skills/pdf -> ../../kit/pdf'), 'kit/pdf/SKILL.md')).toBe('loads');
  expect(
    verdictOn('codex', linked('.agents/skills/pdf/SKILL.md -> ../../../kit/pdf/SKILL.md'), 'kit/pdf/SKILL.md'),
  ).toBe('skipped');
});

tellsApart(
  'invalid-manifest',
  [
    ['{ "name": "mail", "marketplace": "friends" }', '{ "name": "mail", "marketplace": "others" }'],
    ['"mail@friends"', '"mail@others"'],
    ['"office@acme@^2"', '"mail@acme"'],
  ],
  (dependency) =>
    manifest(
      {
        name: 'acme',
        owner: { name: 'Acme' },
        plugins: [entry('office'), entry('tools')],
        allowCrossMarketplaceDependenciesOn: ['friends'],
      },
      '.',
      '.claude-plugin/marketplace.json',
    ) +
    plugin('office') +
    manifest({ dependencies: [JSON.parse(dependency)] }, 'plugins/tools'),
);

describe('a submodule', () => {
  const withSubmodule = (path: string) => `=== .gitmodules\n[submodule "a"]\n\tpath = "${path}"\n=== ${path}/.git\n`;

  tellsApart(
    'broken-plugin-path',
    [
      ['plugins/office/docs', 'plugins/office'],
      ['vendor', 'plugins/office/skills/office-work'],
    ],
    (path) => marketplace([entry('office')], CODEX_MARKET) + plugin('office') + withSubmodule(path),
  );

  test('is no fault on Claude Code, checked out or not', () => {
    expect(findingsIn(collection + withSubmodule('plugins/office'))).toEqual([]);
    const naming = marketplace([entry('office', { skills: './vendor/skills' })]) + plugin('office');
    expect(seriousIn(naming)).toEqual(['broken-plugin-path']);
    const absent = '=== .gitmodules\npath = plugins/office/vendor\n';
    expect(seriousIn(naming + absent)).toEqual([]);
    expect(seriousIn(listedAs('./plugins/office/vendor/kit') + absent)).toEqual([]);
  });

  test('that became a plain folder is none', () => {
    const stale = '=== .gitmodules\npath = plugins/office\n';
    expect(findingsIn(marketplace([entry('office')], CODEX_MARKET) + plugin('office') + stale)).toEqual([]);
  });
});

describe('a long skill on Codex', () => {
  const portable = manifest(
    { $schema: 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json' },
    '.',
    'plugin.json',
  );
  const long = skill('skills/pdf', 'Füll das nächste Feld aus.\n'.repeat(290));

  onlyRemarks('body-cut', [['', manifest({}, '.', CODEX)]], (own) => portable + own + long);

  test('is altered only in the form of Agent Plugins, by its bytes', () => {
    expect(verdictOn('codex', portable + long, 'skills/pdf/SKILL.md')).toBe('altered');
    expect(verdictOn('codex', portable + long.replace(/[üä]/g, 'e'), 'skills/pdf/SKILL.md')).toBe('loads');
    expect(verdictOn('codex', manifest({}, '.', CODEX) + long, 'skills/pdf/SKILL.md')).toBe('loads');
  });
});

test('npx skills says that a skill at the top hides the others', () => {
  const fixture = `=== SKILL.md\n---\nname: project\ndescription: Does all.\n---\nGo.\n${skill('skills/pdf')}`;
  const messages = openFixture(fixture, { hosts: ['skills-cli'] })
    .findings()
    .map(({ message }) => message);
  expect(messages).toEqual([expect.stringMatching(/^npx skills .* taken for its only skill$/)]);
});
