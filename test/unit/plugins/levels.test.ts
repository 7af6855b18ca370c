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
    ['Non esiste `/tools:fill`.', 'Applica la skill `tools:fill`.'],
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
  [['Read `SKILL.md` from the `pdf` skill.', 'Use the `pdf` skill.']],
  (text) => `${inPlugin('Fill.')}=== commands/pdf.md\n${text}\n`,
);

onlyRemarks(
  'invalid-manifest',
  [['plugins', 'plugins/legal']],
  (folder) => marketplace([entry('office')]) + plugin('office') + manifest({ name: 'office', hooks: 'a.json' }, folder),
);

onlyRemarks(
  'shadowed-by-command',
  [['Run the command `/tools:pdf`.', 'Fill in each field.']],
  (body) => `${inPlugin(body)}=== commands/pdf.md\nStart with the form.\n`,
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

tellsApart(
  'unavailable-skill',
  [['If `styles` is not available, say so.', 'Go by `styles`.']],
  (words) => `${inPlugin('Fill.')}${subagent('agents/clerk', 'skills: [styles]')}${words}\n`,
);

tellsApart(
  'unshipped-skill',
  [['pdf mail sign', 'pdf post sign']],
  (names) =>
    manifest() +
    ['pdf', 'mail'].map((name) => skill(`skills/${name}`)).join('') +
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
    `${fixture}They also work in Claude Code.\n`,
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
