// Each row is a fault beside the harmless form that looks like it.
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { disk } from '../../../server/src/workspace/disk.js';
import { Workspace } from '../../../server/src/workspace/workspace.js';
import { findingsOf, MACHINE, skill, writeFixture } from '../../support/fixture.js';
import { findingsIn } from '../rules/skill-text.js';
import { fenced, inPlugin, seriousIn, tellsApart } from '../rules/telling-apart.js';
import { manifest, marketplace, skillWith, subagent } from './fixtures.js';

const inMarket = (name: string) =>
  manifest({ name, version: '2.0.0' }, `plugins/${name}`) + skill(`plugins/${name}/skills/${name}-work`);
const listingOffice = (file?: string) => marketplace([{ name: 'office', source: './plugins/office' }], file);

tellsApart(
  'broken-plugin-path',
  [['pdf-workspace', 'forms']],
  (folder) =>
    `${manifest({}, '.', '.codex-plugin/plugin.json')}${skill('skills/pdf')}${skill(`skills/${folder}/old`)}=== .gitignore\nskills/${folder}/\n`,
);

tellsApart(
  'broken-plugin-path',
  [['plugins/office/skills/pdf', 'kit/pdf']],
  (folder) =>
    listingOffice() + inMarket('office') + manifest({ name: 'pdf', skills: ['./SKILL.md'] }, folder) + skill(folder),
);

tellsApart(
  'broken-plugin-path',
  [
    ['plugins/office', 'plugins/legal'],
    ['office', 'legal'],
  ],
  (source) =>
    manifest(
      {
        name: 'acme',
        owner: { name: 'Acme' },
        metadata: { pluginRoot: 'plugins' },
        plugins: [{ name: 'office', source }],
      },
      '.',
      '.cursor-plugin/marketplace.json',
    ) +
    manifest({ name: 'office' }, 'plugins/office', '.cursor-plugin/plugin.json') +
    skill('plugins/office/skills/pdf'),
);

tellsApart(
  'misplaced-resource',
  [
    ['Start with [references/a.md](../../references/a.md).', 'Start with `references/a.md`.'],
    ['The review agent reads `references/a.md`.', 'Read `references/a.md`.'],
    [
      `See \`references/a.md\` in \`mail\`.\n${skill('skills/mail')}=== skills/mail/references/a.md`,
      'See `references/a.md`.',
    ],
  ],
  (body) => `${inPlugin(body)}=== references/a.md\n`,
);

tellsApart(
  'misplaced-resource',
  [
    ['## Credits\n\nSee `references/a.md`.', '## Steps\n\nSee `references/a.md`.'],
    ['Post a brief, per `references/a.md`.', 'Post the brief in `references/a.md`.'],
    ['Use the shared layer (`references/a.md`).', 'Use the shared layer (see `references/a.md`).'],
    ['Read `../../references/a.md`. See `references/a.md`.', 'Read on. See `references/a.md`.'],
  ],
  (body) => `${inPlugin(body)}=== references/a.md\n`,
);

tellsApart(
  'shadowed-by-command',
  [[String.raw`Follow C:\kit\skills\pdf\SKILL.md`, 'Follow the pdf skill.']],
  (text) => `${inPlugin('Fill.')}=== commands/pdf.md\n${text}\n`,
);

tellsApart(
  'unknown-plugin-skill',
  [['office@upstream', 'office@acme']],
  (plugin) =>
    listingOffice() +
    inMarket('office') +
    skill('.claude/skills/plan', `Run \`/plugin install ${plugin}\`, then \`/office:sign\`.`),
);

tellsApart(
  'unknown-plugin-skill',
  [[fenced('', 'feat(tools): drop a command\n\nUse /tools:sign.'), fenced('', 'Done.\n\nUse /tools:sign.')]],
  inPlugin,
);

tellsApart(
  'unknown-plugin-skill',
  [['Run `/plugin install tools`, then `/tools:review`.', 'Run `/plugin install tools-extra`, then `/tools:review`.']],
  inPlugin,
);

tellsApart(
  'unlisted-plugin',
  [
    ['- office\n- legal', '- office\n- Run `/plugin install legal`'],
    [
      'Ours.\n=== plugins/legal/README.md\n/plugin install legal@upstream',
      'Ours.\n=== plugins/legal/README.md\n/plugin install legal',
    ],
    [
      '- office\n=== plugins/legal/README.md\nFor us.',
      '- office\n=== plugins/legal/README.md\n/plugin install legal@acme',
    ],
    ['Moved: `uninstall legal@acme`, then `install legal@others`', '`claude plugin install legal@acme`'],
  ],
  (readme) => `${listingOffice()}${inMarket('office')}${inMarket('legal')}=== README.md\n${readme}\n`,
);

tellsApart(
  'unlisted-plugin',
  [['legal', 'others']],
  (name) =>
    marketplace([{ name, source: { source: 'github', repo: 'acme/all' } }]) +
    marketplace([{ name: 'office', source: './office' }], 'plugins/.claude-plugin/marketplace.json') +
    inMarket('office') +
    inMarket('legal'),
);

tellsApart(
  'unmatched-permission',
  [['Bash(python -c "print(len(a()))")', 'Bash(python -c "print(len(a()))"']],
  (rule) => skillWith('skills/pdf', `allowed-tools: ${rule}`),
);

tellsApart('unmatched-permission', [['.cursor-plugin/skills/pdf', 'skills/pdf']], (folder) =>
  skillWith(folder, 'allowed-tools: Bash(scripts/*.sh:*)'),
);

tellsApart(
  'unreplaced-placeholder',
  [['echo "${CLAUDE_PLUGIN_ROOT:-NOT SET}"', 'cd "${CLAUDE_PLUGIN_ROOT:-.}"']],
  (line) => inPlugin(fenced('sh', line)),
);

tellsApart(
  'unreplaced-placeholder',
  [['Without `$CLAUDE_PLUGIN_ROOT`, go up from this skill.', 'Then stop.']],
  (words) => inPlugin(`Run \`cd $CLAUDE_PLUGIN_ROOT/skills\`. ${words}`),
);

tellsApart(
  'unreplaced-placeholder',
  [['~/.claude/line.sh', 'line.sh']],
  (to) =>
    `${manifest({}, '.', '.codex-plugin/plugin.json')}${inPlugin(`Copy \`\${CLAUDE_PLUGIN_ROOT}/a.sh\` to \`${to}\`.`)}=== a.sh\n`,
);

tellsApart(
  'unshipped-skill',
  [['abcd', 'abcde']],
  (listed) =>
    manifest({ skills: [...listed].map((name) => `./kit/${name}`) }) +
    [...'abcdefg'].map((name) => skill(`kit/${name}`)).join(''),
);

tellsApart(
  'unshipped-skill',
  [['references/topics/hooks', 'topics/hooks']],
  (folder) => manifest({ skills: ['./skills/pdf'] }) + skill('skills/pdf') + skill(`skills/pdf/${folder}`),
);

tellsApart(
  'unshipped-skill',
  [['pdf/reference', 'reference']],
  (folder) => inPlugin('Fill.') + skill(`skills/${folder}/hooks`),
);

tellsApart(
  'unshipped-skill',
  [['For settings, load `core`.', 'The core of it is settings.']],
  (body) => manifest({ skills: ['./tune'] }) + skill('tune', body) + skill('tune/skills/core'),
);

tellsApart(
  'unshipped-skill',
  [['./kit/fill', './kit/fill ./kit/sign']],
  (paths) =>
    manifest({ skills: paths.split(' ') }) +
    skill('kit/fill', 'Go.', 'Fills in forms.') +
    skill('kit/sign', 'Go.', 'Signs contracts.') +
    skill('kit/mail', 'Go.', 'Sends letters.'),
);

tellsApart(
  'version-mismatch',
  [['', listingOffice('.cursor-plugin/marketplace.json')]],
  (offer) =>
    listingOffice() +
    inMarket('office') +
    manifest({ name: 'office', version: '1.0.0' }, 'plugins/office', '.cursor-plugin/plugin.json') +
    offer,
);

tellsApart(
  'version-mismatch',
  [['2026.08.0', '3.0.0']],
  (version) => marketplace([{ name: 'office', source: './plugins/office', version }]) + inMarket('office'),
);

tellsApart('version-mismatch', [['0.1.0+codex.2026', '0.1.0']], (version) => {
  return manifest({ version: '1.0.0' }) + manifest({ version }, '.', '.codex-plugin/plugin.json') + skill('skills/pdf');
});

describe('a name in a plugin', () => {
  tellsApart(
    'unknown-plugin-skill',
    [
      ['Connect to http://tools:8080 first.', 'Run /tools:2fa first.'],
      ['Run `build-agent get tools:webhook`.', 'Start the agent `tools:webhook`.'],
      ['The skill reads all `tools:state:*` keys.', 'Use the skill `tools:state`: it reads all keys.'],
      ['This was the former `tools:review` skill.', 'Use the `tools:review` skill.'],
      ['A `/tools:review` skill is planned.', 'The work is planned. Run `/tools:review`.'],
      [fenced('', 'feat(kit): add /tools:review'), fenced('', '/tools:review')],
      ['## Not yet\n\nRun `/tools:review`.', '## Next\n\nRun `/tools:review`.'],
      ['| Examples |\n|---|\n| `/tools:stop` |', '| Commands |\n|---|\n| `/tools:stop` |'],
      ['## Future routes\n\n### Forms\n\nRun `/tools:review`.', '## Future routes\n\n## Forms\n\nRun `/tools:review`.'],
      ['- `tools:clerk`, a subagent, is **gone** now.', '- `tools:clerk`, a subagent, is **good** now.'],
      ['Save `tools/review.toml`, and run `/tools:review`.', 'Save `tools.toml`, and run `/tools:review`.'],
      ['Run `/tools:docs`.\n=== .gitignore\nskills/docs/', 'Run `/tools:docs`.\n=== .gitignore\n/docs/'],
    ],
    inPlugin,
  );

  test('behind a misspelt path is no second mistake', () => {
    const calling = skillWith('skills/a', 'context: fork\nagent: tools:clerk', 'Run /tools:fix.');
    const parts = `${subagent('staff/clerk')}=== commands/fix.md\nMend it.\n`;
    expect(seriousIn(manifest({ commands: '../commands/', agents: './staff/' }) + calling + parts)).toEqual([
      'invalid-manifest',
    ]);
  });

  tellsApart(
    'unavailable-skill',
    [['skills/docs/', '/docs/']],
    (pattern) =>
      `${inPlugin('Fill.')}${subagent('agents/clerk', 'skills: [tools:docs, docs]')}=== .gitignore\n${pattern}\n`,
  );

  test('may lie in a submodule that is not checked out', () => {
    const rules = (absent: string) => {
      const top = writeFixture(listingOffice() + skill('.claude/skills/draft', 'Run `/office:sign`.'));
      mkdirSync(join(top, absent), { recursive: true });
      return findingsOf(new Workspace({ disk, machine: MACHINE, openedFolders: [top] }).library).map(
        ({ rule }) => rule,
      );
    };
    expect(['plugins/office', 'plugins/office/skills', 'plugins/office/skills/sign'].flatMap(rules)).toEqual([]);
    expect(rules('plugins/office/skills/mail')).toEqual(['unknown-plugin-skill']);
  });

  tellsApart(
    'unavailable-skill',
    [['Ask the user to install `styles`.', 'Go by `styles`.']],
    (words) => `${inPlugin('Fill.')}${subagent('agents/clerk', 'skills: [styles]')}${words}\n`,
  );

  test("may be a key of the manifest's commands", () => {
    const manifest = { name: 'tools', commands: { fix: { source: './commands/fix.md' } } };
    const fixture = `=== .claude-plugin/plugin.json\n${JSON.stringify(manifest)}\n=== commands/fix.md\nMend it.\n`;
    const found = findingsIn(fixture + skill('skills/a', 'Run /tools:fix, then /tools:gone.'));
    expect(found).toMatchObject([{ rule: 'unknown-plugin-skill', message: expect.stringContaining('"gone"') }]);
  });

  test("that is a subagent's own is told the name that it is listed under", () => {
    const clerk = subagent('agents/clerk').replace('name: clerk', 'name: tools:clerk');
    expect(findingsIn(inPlugin('Start the agent `tools:clerk`.') + clerk)).toMatchObject([
      { severity: 'warning', message: expect.stringContaining('as "tools:tools:clerk"') },
    ]);
  });
});

test('a command with full instructions of its own is info, unless it calls the skill that it hides', () => {
  const steps = (word: string) => Array.from({ length: 200 }, (_, number) => `Check ${word}${number}.`).join('\n');
  const withCommand = (text: string) => seriousIn(`${inPlugin(steps('field'))}=== commands/pdf.md\n${text}\n`);
  expect(withCommand(steps('entry'))).toEqual([]);
  expect(withCommand(`Turn a pdf into a form or a skill.\n${steps('entry')}`)).toEqual([]);
  expect(withCommand(steps('entry').slice(0, 1600))).toEqual([]);
  expect(withCommand(steps('entry').slice(0, 1000))).toEqual(['shadowed-by-command']);
  const brief = `${inPlugin(steps('field').slice(0, 1900))}=== commands/pdf.md\n${steps('entry').slice(0, 1000)}\n`;
  expect(seriousIn(brief)).toEqual([]);
  for (const call of ['Load the pdf skill.', 'Use the PDF skill.', 'allowed-tools: Skill(pdf)', '`pdf` スキルに従う。'])
    expect(withCommand(`${call}\n${steps('entry')}`)).toEqual(['shadowed-by-command']);
});

test('a broken manifest beside a marketplace is info when no entry lists it and it has no skills', () => {
  const broken = manifest({ hooks: '../hooks.json' }) + skill('plugins/legal/skills/sign');
  const legal = { name: 'legal', source: './plugins/legal' };
  expect(findingsIn(broken + marketplace([legal]))).toMatchObject([{ rule: 'invalid-manifest', severity: 'info' }]);
  for (const rest of [
    '',
    marketplace([legal]) + skill('skills/pdf'),
    marketplace([legal, { name: 'tools', source: './' }]),
  ])
    expect(seriousIn(broken + rest)).toEqual(['invalid-manifest']);
});

test("a listed plugin's own marketplace is not the one that users add", () => {
  const own = (text: object) => `=== plugins/office/.claude-plugin/marketplace.json\n${JSON.stringify(text)}\n`;
  const misnamed = { name: 'own', owner: { name: 'Me' }, plugins: [{ name: 'other', source: './' }] };
  const forCodex = manifest({ name: 'office' }, 'plugins/office', '.codex-plugin/plugin.json');
  for (const faulty of [own({ name: 'office' }), own(misnamed) + forCodex]) {
    expect(seriousIn(listingOffice() + inMarket('office') + faulty)).toEqual([]);
    expect(seriousIn(inMarket('office') + faulty)).toEqual(['invalid-manifest']);
  }
});

test('a plugin that lists itself in a marketplace of its own needs no other entry', () => {
  const plugin = (name: string) => manifest({ name }, `plugins/${name}`) + skill(`plugins/${name}/skills/${name}-work`);
  const fixture = marketplace([{ name: 'a', source: './plugins/a' }]) + plugin('a') + plugin('b');
  const own = marketplace([{ name: 'b', source: './' }], 'plugins/b/.claude-plugin/marketplace.json');
  expect(seriousIn(fixture)).toEqual(['unlisted-plugin']);
  expect(seriousIn(fixture + own)).toEqual([]);
});

test('a skill that turns something into skills may name those that it makes', () => {
  const described = (description: string) =>
    seriousIn(inPlugin('Make it, and run /tools:safe-edit.').replace('Fills in PDF forms.', description));
  expect(described('Turns your habits into reusable skills. Use when asked to.')).toEqual([]);
  expect(described('Turns your notes into forms. Use when asked to.')).toEqual(['unknown-plugin-skill']);
});

describe('a path in a manifest', () => {
  test('that names a skill file says whether the skill is lost', () => {
    const told = (folder: string) => {
      const [{ severity, message }] = findingsIn(manifest({ skills: [`./${folder}/SKILL.md`] }) + skill(folder));
      return `${severity} ${message}`;
    };
    expect(told('skills/pdf')).toMatch(/^error .*finds the skill only by scanning/);
    expect(told('kit/pdf')).toMatch(/^error .*loads no skill from there/);
  });

  tellsApart(
    'broken-plugin-path',
    [['', '=== .claude-plugin/commands/fix.md\nMend it.\n']],
    (files) => manifest({ commands: './commands/' }) + skill('skills/pdf') + files,
  );

  tellsApart(
    'broken-plugin-path',
    [['{ "files": ["built/"] }', '{ "files": ["bin/"] }']],
    (json) => `${manifest({ skills: './built/' })}=== .gitignore\nbuilt/\n=== package.json\n${json}\n`,
  );

  test('that Git ignores is installed once it is added all the same', () => {
    const top = writeFixture(`${manifest({ skills: './built' })}${skill('built/pdf')}=== .gitignore\nbuilt/\n`);
    const rules = () =>
      findingsOf(new Workspace({ disk, machine: MACHINE, openedFolders: [top] }).library).map(({ rule }) => rule);
    execFileSync('git', ['init', '--quiet'], { cwd: top });
    execFileSync('git', ['add', '.'], { cwd: top });
    expect(rules()).toEqual(['broken-plugin-path']);
    execFileSync('git', ['add', '--force', 'built'], { cwd: top });
    expect(rules()).toEqual([]);
  });
});
