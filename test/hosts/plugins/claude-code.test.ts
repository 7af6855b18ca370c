// What Claude Code makes of faulty manifests, and of the parts of a plugin that touch its skills.
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { claudeCode } from '../../../server/src/core/hosts/assistants/claude-code/index.js';
import { RESERVED_MARKETPLACES } from '../../../server/src/core/hosts/plugins/claude-code.js';
import { fateOf } from '../../../server/src/core/index/fate.js';
import { allPlugins, installedOn } from '../../../server/src/core/project/plugins.js';
import { disk } from '../../../server/src/workspace/disk.js';
import { Workspace } from '../../../server/src/workspace/workspace.js';
import { installClaudeCode } from '../../support/assistants.js';
import { findingsOf, MACHINE, skill, tempFolder, writeFixture } from '../../support/fixture.js';
import { runIsolated } from '../../support/isolation.js';
import { manifest, marketplace } from '../../unit/plugins/fixtures.js';
import { write } from '../assistants/session.js';
import { claudeCodeSession, installInClaudeCode, PROGRAMS } from './programs.js';

const guard = { hooks: [{ type: 'command', command: 'true' }] };

/** Each is tried in plugin.json, and in the plugin's entry. */
const KEYS: object[] = [
  ...[
    { version: 1 },
    { version: 'x y' },
    { description: 3 },
    { description: null },
    { displayName: 3 },
    { unheardOf: 1 },
  ],
  ...[{ author: 'me' }, { author: {} }, { author: { name: '' } }, { homepage: 'nope' }, { repository: { url: 'x' } }],
  ...[{ license: {} }, { keywords: 'a' }, { keywords: [1] }, { tags: 'a' }, { category: 3 }, { strict: 'no' }],
  ...[3, null, [{ path: './skills' }], ['skills'], ['../x'], ['/x'], './skills', '.'].map((skills) => ({ skills })),
  ...['./gone', 'commands', 3, { b: { content: 'x' } }, { a: 'x' }, [{ name: 'a' }]].map((commands) => ({ commands })),
  ...['./skills', ['./gone.md'], ['a.md'], { a: './a.md' }].map((agents) => ({ agents })),
  ...['./gone.json', './hooks', {}, [], 3, { PreToolUse: 3 }, { Stop: 3 }, { PreToolUse: [guard] }].map((hooks) => ({
    hooks,
  })),
  { hooks: { hooks: { PreToolUse: [guard] } } },
  ...['./gone.json', '.mcp.json', './mcp', 3, { a: {} }, { a: { url: 'https://example.com' } }].map((mcpServers) => ({
    mcpServers,
  })),
  ...[{ command: 'x' }, { type: 'http' }, { type: 'http', url: 'https://example.com' }, { command: ['x'] }].map(
    (a) => ({ mcpServers: { a } }),
  ),
  ...[
    { lspServers: { a: { command: 'x' } } },
    { outputStyles: 'x' },
    { dependencies: { a: '1' } },
    { dependencies: [3] },
  ],
  ...[{}, { type: 'string', description: 'd' }, { type: 'string', title: 't', description: 'd' }].map((a) => ({
    userConfig: { a },
  })),
  ...[{ defaultEnabled: 'x' }, { settings: 3 }, { metadata: 3 }, { monitors: 3 }, { channels: 3 }, { themes: 3 }],
];

const HOOK_FILES = [
  ...[
    {},
    [],
    { hooks: 3 },
    { hooks: [{ event: 'Stop', command: 'true' }] },
    { hooks: { Unheard: [] } },
    { PreToolUse: [guard] },
  ],
  ...[[guard], guard.hooks, [{ hooks: [{ type: 'command' }] }], [{ ...guard, matcher: {} }]].map((PreToolUse) => ({
    hooks: { PreToolUse },
  })),
];

interface Slip {
  readonly manifest?: object | string;
  readonly entry?: object;
  readonly marketplace?: object;
  readonly hooks?: object;
}

const SLIPS: Slip[] = [
  ...KEYS.flatMap((keys) => [{ manifest: keys }, { entry: keys }]),
  ...[undefined, '', 'a b', 3].map((name) => ({ manifest: { name } })),
  ...['{"name":"a",}', '// Mine.\n{"name":"a"}', '[]', ''].map((manifest) => ({ manifest })),
  ...['plugin', './gone', '../plugin', './plugin/../plugin', { source: 'local', path: './plugin' }, undefined].map(
    (source) => ({ entry: { source } }),
  ),
  { manifest: { dependencies: ['gone'] } },
  { entry: { strict: false, skills: ['./skills'] } },
  ...[{ owner: undefined }, { owner: 'me' }, { owner: {} }, { metadata: 3 }, { version: 1 }, { unheardOf: 1 }].map(
    (marketplace) => ({ marketplace }),
  ),
  ...HOOK_FILES.map((hooks) => ({ hooks })),
];

test('a manifest is an error of ours exactly when it keeps a skill from loading, whatever the validator says', async () => {
  const parent = tempFolder();
  const markets = SLIPS.map(({ manifest, entry, marketplace, hooks }, index) => {
    const [name, top] = [`p${index}`, join(parent, `p${index}`)];
    const plugins = [{ name, source: './plugin', ...entry }];
    write(
      join(top, '.claude-plugin/marketplace.json'),
      JSON.stringify({ name: `m${index}`, owner: { name: 'Acme' }, plugins, ...marketplace }),
    );
    write(
      join(top, 'plugin/.claude-plugin/plugin.json'),
      typeof manifest === 'string' ? manifest : JSON.stringify({ name, ...manifest }),
    );
    write(join(top, 'plugin/skills/a/SKILL.md'), `---\nname: a\ndescription: Of ${name}.\n---\nBody.\n`);
    if (hooks) write(join(top, 'plugin/hooks/hooks.json'), JSON.stringify(hooks));
    return { top, name: `m${index}`, plugins: [name] };
  });
  const loaded = new Set((await PROGRAMS['claude-code'](markets)).map(({ description }) => description));
  const { library } = new Workspace({ disk, machine: MACHINE, openedFolders: [parent] });
  const errors = findingsOf(library).filter(({ severity }) => severity === 'error');
  const isOurError = (index: number) => errors.some(({ file }) => file.startsWith(`${markets[index].top}/`));
  const isStopped = (index: number) => !loaded.has(`Of p${index}.`);
  const disagreeing = SLIPS.flatMap((slip, index) =>
    isStopped(index) === isOurError(index) ? [] : `${isStopped(index) ? 'stopped' : 'loads'}: ${JSON.stringify(slip)}`,
  );
  expect(disagreeing).toEqual([]);
  const wronglySkipped = markets.filter(
    ({ top }, index) =>
      !isStopped(index) && fateOf(library, claudeCode, `${top}/plugin/skills/a/SKILL.md`).verdict !== 'loads',
  );
  expect(wronglySkipped).toEqual([]);

  // One marketplace of them all has the validator read every plugin.json in one run.
  const plugins = markets.map((_, index) => ({ name: `p${index}`, source: `./p${index}/plugin` }));
  write(
    join(parent, '.claude-plugin/marketplace.json'),
    JSON.stringify({ name: 'all', owner: { name: 'Acme' }, plugins }),
  );
  const { manifest } = JSON.parse(
    (await runIsolated(installClaudeCode(), ['plugin', 'validate', '--json', parent])).stdout,
  );
  const refused = new Set<number>(manifest.errors.map(({ path }: any) => Number(/^plugins\[(\d+)\]/.exec(path)?.[1])));
  const harmful = [...refused].filter(isStopped);
  console.log(
    `${SLIPS.length} slips, ${SLIPS.filter((_, index) => isStopped(index)).length} stop the skill; the validator flags ${refused.size} plugin.json files, ${harmful.length} of them among those`,
  );
  expect(harmful.length).toBeGreaterThan(30);
  expect(harmful.filter((index) => !isOurError(index))).toEqual([]);
});

test('the same names of marketplaces are reserved', async () => {
  const home = tempFolder();
  for (const name of [
    ...RESERVED_MARKETPLACES,
    'claude-plugins-acme',
    'acme-official-claude',
    'claude-skills',
    'acme-claude-plugins',
  ]) {
    const top = writeFixture(
      `=== .claude-plugin/marketplace.json\n${JSON.stringify({ name, owner: { name: 'Acme' }, plugins: [] })}`,
    );
    const { exitCode } = await runIsolated(installClaudeCode(), ['plugin', 'marketplace', 'add', top], { home });
    const { library } = new Workspace({ disk, machine: MACHINE, openedFolders: [top] });
    expect.soft(findingsOf(library).length > 0, name).toBe(exitCode !== 0);
  }
});

test("a command takes a skill's place, and only the exact placeholder is replaced", async () => {
  const skill = (name: string, body: string) =>
    `=== skills/${name}/SKILL.md\n---\nname: ${name}\ndescription: Sorts.\n---\n${body}\n`;
  const top = writeFixture(`
=== .claude-plugin/marketplace.json
{ "name": "acme", "owner": { "name": "Acme" }, "plugins": [{ "name": "tools", "source": "./" }] }
${skill('notes', 'Text of the skill notes.')}=== commands/notes.md
Text of the command notes.
${skill('mail', 'Text of the skill mail.')}=== commands/mail.md
---
disable-model-invocation: true
---
Text of the command mail.
${skill('paths', 'Spelt ${CLAUDE_PLUGIN_ROOT}|$CLAUDE_PLUGIN_ROOT|${CLAUDE_PLUGIN_ROOT:-.}|${CLAUDE_SKILL_DIR:-.}')}`);
  const home = await installInClaudeCode([{ top, name: 'acme', plugins: ['tools'] }]);
  const sent = await claudeCodeSession(home, ['tools:notes', 'tools:mail', 'tools:paths']);
  const { library } = new Workspace({ disk, machine: MACHINE, openedFolders: [top] });
  for (const name of ['notes', 'mail']) {
    const { verdict } = fateOf(library, claudeCode, `${top}/skills/${name}/SKILL.md`);
    expect(sent.includes(`Text of the skill ${name}.`), `${name}\n${sent.slice(-1500)}`).toBe(verdict === 'loads');
  }
  expect(sent).toContain('Text of the command notes.');
  expect(sent).toMatch(/Spelt \/[^|]+\|\$CLAUDE_PLUGIN_ROOT\|\$\{CLAUDE_PLUGIN_ROOT:-\.\}\|\$\{CLAUDE_SKILL_DIR:-\.\}/);
});

test('a subagent that has the plugin in its name gets it twice, and a file among the skills is an error that loses none', async () => {
  const subagent = (file: string, name: string) =>
    `=== tools/agents/${file}.md\n---\nname: ${name}\ndescription: Is the ${file}.\n---\nWork.\n`;
  const plugins = [{ name: 'tools', source: './tools', skills: ['./skills/notes/SKILL.md'] }];
  const top = writeFixture(`
=== .claude-plugin/marketplace.json
${JSON.stringify({ name: 'acme', owner: { name: 'Acme' }, plugins })}
${skill('tools/skills/notes')}${subagent('clerk', 'tools:clerk')}${subagent('filer', 'filer')}${subagent('desk/typist', 'scribe')}`);
  const home = await installInClaudeCode([{ top, name: 'acme', plugins: ['tools'] }]);
  const sent = await claudeCodeSession(home);
  expect(sent).toContain('- tools:notes:');
  expect(sent).toContain('- tools:desk:scribe: Is the desk/typist.');
  expect(sent).toContain('- tools:filer: Is the filer.');
  expect(sent).toContain('- tools:tools:clerk: Is the clerk.');
  expect((await runIsolated(installClaudeCode(), ['plugin', 'list'], { home })).stdout).toContain('partly loaded');
});

test("a command with no description takes a skill's calls, and leaves it its line in the catalog", async () => {
  const top = writeFixture(
    marketplace([{ name: 'tools', source: './' }]) +
      manifest({ commands: { pdf: { content: 'Text of the command.' } } }) +
      skill('skills/pdf', 'Text of the skill.', 'Fills in forms.'),
  );
  const sent = await claudeCodeSession(await installInClaudeCode([{ top, name: 'acme', plugins: ['tools'] }]), [
    'tools:pdf',
  ]);
  expect(sent).toContain('- tools:pdf: Fills in forms.');
  expect(sent).toContain('Text of the command.');
  expect(sent).not.toContain('Text of the skill.');
  const { library } = new Workspace({ disk, machine: MACHINE, openedFolders: [top] });
  expect(findingsOf(library)).toMatchObject([{ rule: 'shadowed-by-command', severity: 'error' }]);
});

test('commands have our names, and take the place of the same skills', async () => {
  const page = (path: string) => `=== ${path}\n---\ndescription: Is ${path}.\n---\nDo it.\n`;
  const mapped = {
    pdf: { source: './texts/a.md' },
    mail: { content: 'Send it.', description: 'Is inline.' },
    sign: { source: './texts/gone.md' },
  };
  const layouts: Record<string, { commands?: object; files: string }> = {
    hidden: { files: 'commands/skill.md commands/pdf.md commands/more/mail.md' },
    folders: { files: 'commands/pdf/SKILL.md commands/pdf/a.md commands/pdf/b/c.md commands/mail/Skill.md' },
    deep: { files: 'commands/a/pdf/SKILL.md commands/sign.md' },
    listed: { commands: ['./commands/skill.md', './commands/pdf.md'], files: 'commands/skill.md commands/pdf.md' },
    mapped: { commands: mapped, files: 'texts/a.md commands/sign.md' },
  };
  const names = Object.keys(layouts);
  const skills = ['pdf', 'mail', 'sign'].map((name) => `skills/${name}/SKILL.md`);
  const top = writeFixture(
    marketplace(names.map((name) => ({ name, source: `./${name}` }))) +
      Object.entries(layouts)
        .map(
          ([name, { commands, files }]) =>
            manifest({ name, commands }, name) +
            [...files.split(' '), ...skills].map((file) => page(`${name}/${file}`)).join(''),
        )
        .join(''),
  );
  const real = await PROGRAMS['claude-code']([{ top, name: 'acme', plugins: names }]);
  const { library } = new Workspace({ disk, machine: MACHINE, openedFolders: [top] });
  const installs = allPlugins(library).flatMap(({ key }) => installedOn(library, claudeCode, key) ?? []);
  const ours = installs.flatMap(({ commands = new Map(), skills }) => [
    ...[...commands].map(([name, { file }]) => `${name} ${file.endsWith('.json') ? 'inline' : relative(top, file)}`),
    ...skills.flatMap(({ path }) => {
      const { verdict, reading } = fateOf(library, claudeCode, path);
      return verdict !== 'skipped' && reading.outcome === 'loaded' ? `${reading.name} ${relative(top, path)}` : [];
    }),
  ]);
  expect(ours.sort()).toEqual(real.map(({ name, description }) => `${name} ${description.slice(3, -1)}`).sort());
});
