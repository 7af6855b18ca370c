// A fault that loses nothing is still told, but only as info.
import { skill } from '../../support/fixture.js';
import { inPlugin, onlyRemarks, tellsApart } from '../rules/telling-apart.js';
import { CODEX, manifest, plugin, skillWith, subagent } from './fixtures.js';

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

onlyRemarks(
  'shadowed-by-command',
  [
    ['Read `SKILL.md` from the `pdf` skill.', 'Invoke the `pdf` skill and follow its SKILL.md.'],
    ['Follow the pdf skill: open its SKILL.md.', 'Invoke the pdf skill, per its SKILL.md. Read-only.'],
  ],
  (text) => `${inPlugin('Fill.')}=== commands/pdf.md\n${text}\n`,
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

tellsApart('unmatched-permission', [['pdf-workspace/skill-snapshot/skills/pdf', 'skills/pdf']], (folder) =>
  skillWith(folder, 'allowed-tools: Bash(npm:ci:*)'),
);
