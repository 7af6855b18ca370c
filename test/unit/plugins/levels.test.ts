// A fault that loses nothing, or that nobody installs, is still told, but only as info.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { disk } from '../../../server/src/workspace/disk.js';
import { Workspace } from '../../../server/src/workspace/workspace.js';
import { findingsOf, MACHINE, openFixture, skill, writeFixture } from '../../support/fixture.js';
import { findingsIn } from '../rules/skill-text.js';
import { inPlugin, seriousIn, tellsApart } from '../rules/telling-apart.js';
import { manifest, marketplace, skillWith, subagent } from './fixtures.js';

const entry = (name: string, keys = {}) => ({ name, source: `./plugins/${name}`, ...keys });
const plugin = (name: string, body?: string) =>
  manifest({ name, version: '2.0.0' }, `plugins/${name}`) + skill(`plugins/${name}/skills/${name}-work`, body);
const CODEX = '.codex-plugin/plugin.json';

function onlyRemarks(rule: string, rows: [mild: string, serious: string][], around = (text: string) => text) {
  test.each(rows)(`${rule} only remarks on %j`, (mild, serious) => {
    expect(findingsIn(around(mild)).filter((found) => found.rule === rule)).toMatchObject([{ severity: 'info' }]);
    expect(seriousIn(around(serious))).toEqual([rule]);
  });
}

onlyRemarks(
  'misplaced-resource',
  [
    ['- `references/a.md`: the codes', '- Read `references/a.md` for the codes'],
    ['The codes that others read are in `references/a.md`.', 'Sort them, then load `references/a.md`.'],
    ['Codes vary. Use cases are in `references/a.md`.', 'Codes vary. Use `references/a.md`.'],
    ['It is all in `references/a.md`.', 'Before you start. Consult `references/a.md`.'],
    ['See `references/a.md`.', 'Each task must meet `references/a.md`.'],
  ],
  (body) => `${plugin('office', body)}=== plugins/office/references/a.md\n`,
);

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
  'unknown-plugin-skill',
  [
    ['If they typed `/tools:fill`, that is a known slip.', 'If they are done, run `/tools:fill`.'],
    ['The old skill `tools:fill` was slow.', 'Applica la skill `tools:fill`.'],
    ['Invoke the `tools:fill` skill. Skip it if not installed.', 'Invoke the `tools:fill` skill, and jq if available.'],
    ['The log has `/tools:fill`.', 'The step requires the skill `tools:fill`.'],
    ['Their slip is `/tools:fill`.', 'If it is done, execute `/tools:fill`.'],
    ['The user says "fill" or invokes `/tools:fill`.', '- `/tools:fill`: fills in a form'],
  ],
  inPlugin,
);

tellsApart(
  'unknown-plugin-skill',
  [['plan+approve', 'plan+reject']],
  (name) => `${inPlugin(`Run \`/tools:${name}\`.`)}=== commands/plan+approve.md\nApprove it.\n`,
);

tellsApart(
  'missing-hook-script',
  [
    ['bin/plan+/a.sh', 'bin/plans/a.sh'],
    ['bin/my tools/a.sh', 'bin/their tools/a.sh'],
  ],
  (script) => {
    const hooks = { Stop: [{ hooks: [{ type: 'command', command: `sh "\${CLAUDE_PLUGIN_ROOT}/${script}"` }] }] };
    return `${manifest({ hooks })}${skill('skills/pdf')}=== bin/plan+/a.sh\n=== bin/my tools/a.sh\n`;
  },
);

tellsApart(
  'missing-reference',
  [
    ['bin/plan+/a.sh', 'bin/plans/a.sh'],
    ['bin/c++.sh', 'bin/d.sh'],
    ['bin/my tools/a.sh', 'bin/their/a.sh'],
    ['bin/a@2x.sh', 'bin/b.sh'],
  ],
  (script) =>
    `${inPlugin(`Run \`sh "\${CLAUDE_PLUGIN_ROOT}/${script}"\`.`)}=== bin/plan+/a.sh\n=== bin/my tools/a.sh\n=== bin/c++.sh\n=== bin/a@2x.sh\n`,
);

onlyRemarks(
  'shadowed-by-command',
  [
    ['Read `SKILL.md` from the `pdf` skill.', 'Invoke the `pdf` skill and follow its SKILL.md.'],
    ['Follow the pdf skill: open its SKILL.md.', 'Invoke the pdf skill, per its SKILL.md. Read-only.'],
  ],
  (text) => `${inPlugin('Fill.')}=== commands/pdf.md\n${text}\n`,
);

onlyRemarks(
  'invalid-manifest',
  [['plugins', 'plugins/legal']],
  (folder) =>
    marketplace([entry('office')]) +
    plugin('office') +
    manifest({ name: 'office', hooks: 'a.json' }, folder) +
    skill('plugins/legal/skills/sign'),
);

onlyRemarks(
  'shadowed-by-command',
  [['Start with the form, and fill in each of its fields from the data that the user gave.', 'Use the pdf skill.']],
  (text) => `${inPlugin('Run the command `/tools:pdf`.')}=== commands/pdf.md\n${text}\n`,
);

onlyRemarks(
  'unreplaced-placeholder',
  [
    ['Another skill has `$CLAUDE_PLUGIN_ROOT/a.sh` too.', 'Run `$CLAUDE_PLUGIN_ROOT/a.sh` too.'],
    [
      'Run `sh "$CLAUDE_PLUGIN_ROOT/a.sh" 2>/dev/null || sh a.sh`.',
      'Run `sh "$CLAUDE_PLUGIN_ROOT/a.sh" 2>/dev/null || true`.',
    ],
    ['It is `"$CLAUDE_PLUGIN_ROOT/a.sh"`.', 'It is `"$CLAUDE_PLUGIN_ROOT/a.sh" "<form>"`.'],
  ],
  (body) => `${inPlugin(body)}=== a.sh\n`,
);

onlyRemarks(
  'unreplaced-placeholder',
  [['Elsewhere it lies next to this SKILL.md.', 'Then stop.']],
  (words) =>
    `${manifest({}, '.', CODEX)}${inPlugin(`Read \`\${CLAUDE_PLUGIN_ROOT}/skills/pdf/a.md\`. ${words}`)}=== skills/pdf/a.md\n`,
);

onlyRemarks(
  'unmatched-permission',
  [
    ['write', 'bash'],
    ['edit', 'Read\ndisallowed-tools: edit'],
    ['bash(*), Bash', 'bash(*), Read'],
  ],
  (tools) => skillWith('.claude/skills/pdf', `allowed-tools: ${tools}`),
);

onlyRemarks(
  'ineffective-key',
  [
    ['general-purpose', 'Explore'],
    ['general-purpose\ncontext: main', 'Plan\ncontext: main'],
  ],
  (agent) => skillWith('.claude/skills/pdf', `agent: ${agent}`),
);

onlyRemarks(
  'ineffective-key',
  [['skills: [pdf]', '']],
  (keys) => skillWith('.claude/skills/pdf', 'agent: clerk') + subagent('.claude/agents/clerk', keys),
);

onlyRemarks(
  'unavailable-tool',
  [['skills: [pdf]', '']],
  (keys) =>
    skillWith('.claude/skills/pdf', 'context: fork', 'Ask with AskUserQuestion.') +
    subagent('.claude/agents/clerk', keys),
);

onlyRemarks(
  'flattened-symlink',
  [['Fill.', 'Read [the codes](codes.md).']],
  (body) =>
    `${skill('skills/pdf', body)}=== skills/pdf/codes.md\n../../shared/codes.md\n=== shared/codes.md\n# Codes\n`,
);

onlyRemarks('ineffective-key', [['category: forms\nowner: legal', 'effort: low']], (keys) =>
  skillWith('.claude/skills/pdf', `agent: Explore\n${keys}`),
);

onlyRemarks(
  'unavailable-tool',
  [
    ['Write the prompt in your reply.', 'Save it with the Write tool.'],
    ['List the fields.', 'Make the folder before the first `Write` call.'],
  ],
  (body) => skillWith('.claude/skills/pdf', 'context: fork\nagent: Explore\nallowed-tools: Write', body),
);

onlyRemarks(
  'invalid-manifest',
  [['other', 'tools']],
  (name) =>
    marketplace([{ name, source: { source: 'github', repo: 'acme/tools' } }]) + manifest({ commands: 'commands' }),
);

tellsApart(
  'missing-hook-script',
  [
    ['sh ROOT/a.sh --log ROOT/a.log', 'python3 -u ROOT/b.py'],
    ['sh ROOT/a.sh | tee ROOT/a.log', 'bash -c "ROOT/b.sh"'],
    ['cp ROOT/a.sh ROOT/b.sh', 'cd /tmp && MODE=a ROOT/b.sh'],
    ['source ROOT/.env || true', 'sh ROOT/b.sh || true'],
    ['sh ROOT/a.sh || node ROOT/dist/a.js', 'sh ROOT/a.sh; node ROOT/dist/a.js'],
    ['sh ROOT/a.sh ROOT/b.sh', 'powershell -NoProfile -File ROOT/b.ps1'],
    ['echo a > ROOT/b.sh', 'timeout 5 python3.11 -X utf8 ROOT/b.py'],
    ['ROOT/.venv/bin/python ROOT/a.sh', 'bash ROOT/setup-venv.sh'],
    ['F=ROOT/b.sh; [ -x "$F" ] && "$F"', '[[ -d .git ]] && bash ROOT/b.sh'],
    ['python3 ROOT/b.py || sh ROOT/a.sh', 'python3 ROOT/b.py || python ROOT/b.py'],
    ['node --no-warnings ROOT/start', 'sh ROOT/start'],
    ['node ROOT/start', 'uv run ROOT/stop'],
    ['[ -f ROOT/b.sh ] && ROOT/b.sh', '"ROOT/b.sh" --all'],
  ],
  (written) => {
    const hooks = {
      Stop: [{ hooks: [{ type: 'command', command: written.replaceAll('ROOT', () => '${CLAUDE_PLUGIN_ROOT}') }] }],
    };
    return `${manifest({ hooks })}${skill('skills/pdf')}=== a.sh\n=== start.js\n`;
  },
);

tellsApart(
  'unavailable-skill',
  [
    ['simplify', 'simplified'],
    ['review-pr', 'review-all'],
  ],
  (name) => `${subagent('.claude/agents/clerk', `skills: [${name}]`)}=== .claude/commands/review-pr.md\nReview it.\n`,
);

tellsApart('unknown-plugin-skill', [["`ipc.invoke('tools:fill')`", 'Invoke `tools:fill`.']], inPlugin);

onlyRemarks(
  'broken-plugin-path',
  [['plugins/office/extras', 'extras']],
  (folder) =>
    marketplace([entry('office')]) +
    plugin('office') +
    marketplace([entry('gone'), entry('legal')])
      .replace('=== ', `=== ${folder}/`)
      .replace('"acme"', '"extras"') +
    skill(`${folder}/plugins/legal/skills/sign`),
);

onlyRemarks(
  'unlisted-plugin',
  [['', '=== plugins/legal/.github/plugin/plugin.json\n{ "name": "legal" }\n']],
  (forCopilot) =>
    marketplace([entry('office')]) +
    marketplace([entry('office'), entry('legal')]).replace('.claude-plugin', '.github/plugin') +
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
    marketplace([entry('office')])
      .replace('=== ', '=== plugins/')
      .replace('"acme"', `"${name}"`),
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

tellsApart(
  'invalid-manifest',
  [['office', 'legal']],
  (second) =>
    marketplace([entry('office'), entry('legal'), { ...entry(second), name: 'office' }]) +
    plugin('office') +
    plugin('legal'),
);

test("a bare name may be a dependency's", () => {
  const parts = skillWith('skills/pdf', 'context: fork\nagent: lawyer') + subagent('agents/clerk', 'skills: [styles]');
  expect(seriousIn(manifest({ dependencies: ['legal'] }) + parts)).toEqual([]);
  expect(seriousIn(manifest() + parts).sort()).toEqual(['unavailable-skill', 'unknown-subagent']);
  const misspelt = skillWith('skills/pdf', 'context: fork\nagent: clark') + subagent('agents/clerk', 'skills: [pdfs]');
  expect(seriousIn(manifest({ dependencies: ['legal'] }) + misspelt).sort()).toEqual([
    'unavailable-skill',
    'unknown-subagent',
  ]);
});

tellsApart(
  'unknown-subagent',
  [['tools:review:guard', 'tools:check:guard']],
  (name) => manifest() + skillWith('skills/pdf', `context: fork\nagent: ${name}`) + subagent('agents/review/guard'),
);

tellsApart(
  'unknown-plugin-skill',
  [['release', 'ship']],
  (name) => `${inPlugin(`Run \`/tools:${name}\`.`)}=== .claude/commands/tools/release.md\nRelease it.\n`,
);

test('a command that a skill.md hides is told so, and shadows no skill', () => {
  const commands = ['skill', 'pdf', 'mail'].map((name) => `=== commands/${name}.md\nDo it.\n`).join('');
  expect(
    findingsIn(inPlugin('Run `/tools:mail`.') + commands).filter(({ file }) => !file.includes('commands')),
  ).toMatchObject([
    {
      rule: 'unknown-plugin-skill',
      message: expect.stringContaining('does not load commands/mail.md: commands/skill.md makes'),
    },
  ]);
});

test('a command that the manifest passes over is told so', () => {
  const commands = ['pdf-all', 'mail'].map((name) => `=== commands/${name}.md\nDo it.\n`).join('');
  const declared = manifest({ commands: ['./commands/pdf-all.md'] });
  expect(findingsIn(declared + skill('skills/pdf', 'Run `/tools:mail`.') + commands)).toMatchObject([
    { rule: 'unknown-plugin-skill', message: expect.stringContaining('commands/mail.md: "commands" names others') },
  ]);
});

tellsApart(
  'unavailable-skill',
  [['If `styles` is not available, say so.', 'Go by `styles`.']],
  (words) => `${inPlugin('Fill.')}${subagent('agents/clerk', 'skills: [styles]')}${words}\n`,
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

tellsApart('unmatched-permission', [['pdf-workspace/skill-snapshot/skills/pdf', 'skills/pdf']], (folder) =>
  skillWith(folder, 'allowed-tools: Bash(npm:ci:*)'),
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
