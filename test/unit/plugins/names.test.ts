// The names by which skills, commands and subagents are called.
import { expect, test } from 'vitest';
import { skill } from '../../support/fixture.js';
import { findingsIn } from '../rules/skill-text.js';
import { inPlugin, onlyRemarks, seriousIn, tellsApart } from '../rules/telling-apart.js';
import { CODEX, manifest, skillWith, subagent } from './fixtures.js';

onlyRemarks(
  'unknown-plugin-skill',
  [
    ['If they typed `/tools:fill`, that is a known slip.', 'If they are done, run `/tools:fill`.'],
    ['The old skill `tools:fill` was slow.', 'Applica la skill `tools:fill`.'],
    ['Invoke the `tools:fill` skill. Skip it if not installed.', 'Invoke the `tools:fill` skill, and jq if available.'],
    ['"I can leave it, and they run /tools:fill" is wrong.', 'Say "Now run /tools:fill".'],
    ['```\n| 1 | tools:fill | skill |\n```', '| 1 | tools:fill | skill |'],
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
  'unavailable-skill',
  [
    ['simplify', 'simplified'],
    ['review-pr', 'review-all'],
  ],
  (name) => `${subagent('.claude/agents/clerk', `skills: [${name}]`)}=== .claude/commands/review-pr.md\nReview it.\n`,
);

tellsApart(
  'unavailable-skill',
  [['false', 'true']],
  (isManual) =>
    `${subagent('.claude/agents/clerk', 'skills: [post]')}=== .claude/commands/post.md\n---\ndisable-model-invocation: ${isManual}\n---\nPost it.\n`,
);

tellsApart('unknown-plugin-skill', [["`ipc.invoke('tools:fill')`", 'Invoke `tools:fill`.']], inPlugin);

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
  'unknown-plugin-skill',
  [
    ['clerk', 'clark'],
    ['typist', 'writer'],
  ],
  (name) =>
    manifest({ agents: ['./agents', './staff'] }, '.', '.plugin/plugin.json') +
    skill('skills/pdf', `Dispatch the agent \`tools:${name}\`.`) +
    `${subagent('agents/clerk')}=== staff/typist.agent.md\nType.\n`,
);

onlyRemarks(
  'ineffective-key',
  [['Start `clerk` with the Agent tool.', 'Think as a clerk would.']],
  (body) => skillWith('.claude/skills/pdf', 'agent: clerk', body) + subagent('.claude/agents/clerk'),
);

test('a command that stands in a long manifest is not taken for a full one', () => {
  const long = manifest({ description: 'Fills in forms. '.repeat(60), commands: { pdf: { content: 'Do it.' } } });
  expect(seriousIn(long + skill('skills/pdf'))).toEqual(['shadowed-by-command']);
});

onlyRemarks(
  'unknown-plugin-skill',
  [
    ['Run `/tools:fill`.', 'Use the skill `tools:fill`.'],
    ['Dispatch the agent `tools:clerk`.', 'Invoke `tools:clerk`.'],
  ],
  (body) => manifest({}, '.', CODEX) + skill('skills/pdf', body),
);
