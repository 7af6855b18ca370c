// What becomes of a plugin's skill when Claude Code runs it: its commands, subagent, hooks, arguments and tools.
import { expect, test } from 'vitest';
import type { ToolCall } from '../../../server/src/core/hosts/host.js';
import { installClaudeCode } from '../../support/assistants.js';
import { openFixture, tempFolder, writeFixture } from '../../support/fixture.js';
import { hookOn, manifest, skillWith, subagent } from '../../unit/plugins/fixtures.js';
import { converse } from '../assistants/session.js';

const SKILL = 'skills/pdf/SKILL.md';

/** All that the model is sent, once it has called the skill. */
async function sentFor(fixture: string, ...more: ToolCall[]): Promise<string> {
  const requests = await converse(
    {
      api: 'anthropic',
      program: installClaudeCode(),
      args: ['--plugin-dir', writeFixture(fixture), '--allowedTools', 'Skill', '--print', 'hi'],
      env: { ANTHROPIC_API_KEY: 'dummy', ANTHROPIC_BASE_URL: 'MODEL_URL' },
      calls: [{ name: 'Skill', input: { skill: 'tools:pdf', args: 'ALPHA BRAVO' } }, ...more],
    },
    { cwd: tempFolder() },
  );
  return JSON.stringify(requests);
}

/** The rule speaks exactly when the model misses `sign`, and a fix to the skill's text brings it. */
async function holdRule(rule: string, keys: string, body: string, others: string, sign: string, ...calls: ToolCall[]) {
  const around = manifest() + others;
  const fixture = around + skillWith('skills/pdf', keys, body);
  const project = openFixture(fixture);
  const found = project.findings().find((finding) => finding.rule === rule);
  expect.soft((await sentFor(fixture, ...calls)).includes(sign), `${keys} ${body}`).toBe(!found);
  if (found?.fixes[0]?.changes[0].kind !== 'edit') return;
  project.apply(found.fixes[0].changes);
  const fixed = project.text(SKILL);
  expect.soft((await sentFor(`${around}=== ${SKILL}\n${fixed}`, ...calls)).includes(sign), fixed).toBe(true);
}

const [ROOT, OWN] = ['${CLAUDE_PLUGIN_ROOT}', '${CLAUDE_SKILL_DIR}'];

test('a load-time command stops the skill exactly when we say so', async () => {
  const files = '=== a.md\nA\n=== a.sh executable\n#!/bin/sh\n=== skills/pdf/b.md\nB\n=== skills/pdf/b.sh\n';
  const rows = [
    ['', `cat ${ROOT}/a.md`],
    ['Read, Bash(cat *)', `cat "${OWN}/b.md"`],
    [`Read(${ROOT}/**)`, `head -5 ${ROOT}/a.md`],
    ['Bash', `cat ${ROOT}/a.md`],
    ['Bash(ls *)', `ls ${OWN}`],
    ['', `test -f ${ROOT}/a.md && echo ${ROOT}`],
    ['', 'cat ~/.notes 2>/dev/null || echo none'],
    ['', 'ls "$HOME/.notes" 2>/dev/null || echo none'],
    ['', 'ls ~/.notes/*.md 2>/dev/null || echo none'],
    ['', 'ls ~/.notes/ 2>/dev/null || echo none'],
    ['Read(~/.other)', 'cat ~/.notes ~/.plans 2>/dev/null || echo none'],
    [`Read(/${ROOT}/**)`, `cat ${OWN}/b.md`],
    ['', 'echo $CLAUDE_CONFIG_DIR'],
    ['', 'echo $HOME $ARGUMENTS'],
    ['', "echo '$EDITOR'"],
    ['Bash(echo *)', 'echo "${EDITOR:-vi}"'],
    ['Bash', 'echo $EDITOR'],
    ['', 'for a in 1 2; do echo $a; done'],
    ['', 'case a in a) echo a;; esac'],
    ['', 'command -v git || echo none'],
    ['', 'which git'],
    ['Bash(sh *)', 'sh b.sh'],
    [`Bash(${ROOT}/a.sh:*)`, `"${ROOT}/a.sh" a`],
    [`Bash("${ROOT}/a.sh":*)`, `${ROOT}/a.sh a`],
    [`Bash(sh ${ROOT}/a.sh:*)`, `sh "${ROOT}/a.sh" a`],
  ];
  for (const [allowed, command] of rows)
    await holdRule(
      'aborting-command',
      allowed && `allowed-tools: ${allowed}`,
      `!\`${command}\`\n\nIt loaded.`,
      files,
      'It loaded.',
    );
});

test.each(['clerk', 'clark', 'tools:clerk', 'tools:typist', 'tools:desk:typist'])('a fork to the agent %s', (name) =>
  holdRule(
    'unknown-subagent',
    `context: fork\nagent: ${name}`,
    'Fill it in.',
    (subagent('agents/clerk') + subagent('agents/desk/typist')).replaceAll('Do it.', 'Its own prompt.'),
    'Its own prompt.',
  ),
);

test.each([
  [`${ROOT}/skills/pdf/bin/guard.sh`, ' executable'],
  [`${ROOT}/skills/pdf/bin/guard.sh`, ''],
  [`sh ${ROOT}/skills/pdf/bin/guard.sh`, ''],
  ['./bin/guard.sh', ' executable'],
])("a skill's hook %s, of a file that is%s", (command, mode) =>
  holdRule(
    'missing-hook-script',
    `hooks: ${JSON.stringify(hookOn(command))}`,
    'Fill it in.',
    `=== skills/pdf/bin/guard.sh${mode}\n#!/bin/sh\necho The guard ran. >&2\nexit 2\n`,
    'The guard ran.',
    { name: 'Bash', input: { command: 'echo a' } },
  ),
);

test.each(['$0 from $1', '$1 from $2'])('the arguments in "Fill %s"', (words) =>
  holdRule('shifted-argument', 'argument-hint: <form> <data>', `Fill ${words}.`, '', 'Fill ALPHA from BRAVO.'),
);

const SERVER = `require('node:readline').createInterface(process.stdin).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } },
    'tools/list': { tools: [{ name: 'find', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: 'The server answered.' }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: result ?? {} }));
});`;

test.each(['mcp__store__find', 'mcp__plugin_tools_store__find'])('leave for %s', (tool) =>
  holdRule(
    'unmatched-permission',
    `allowed-tools: ${tool}`,
    'Look it up.',
    `=== .mcp.json\n${JSON.stringify({ mcpServers: { store: { command: process.execPath, args: [`${ROOT}/store.cjs`] } } })}\n=== store.cjs\n${SERVER}\n`,
    'The server answered.',
    { name: 'mcp__plugin_tools_store__find', input: {} },
  ),
);
