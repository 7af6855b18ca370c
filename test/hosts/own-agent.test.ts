// The command line with the real coding agents as its model, each against a scripted server.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { installClaudeCode, installCodex, installGeminiCli } from '../support/assistants.js';
import { CLI } from '../support/cli.js';
import { skill, tempFolder, writeFixture } from '../support/fixture.js';
import { runIsolatedScript } from '../support/isolation.js';

const shell = (cmd: string) => ({ call: 'exec', input: `text(await tools.exec_command(${JSON.stringify({ cmd })}))` });
const hook = (event: string, marker: string) => ({
  [event]: [{ hooks: [{ type: 'command', command: `: > ${marker}` }] }],
});
const mcpServer = (marks: string) => ({ command: '/bin/sh', args: ['-c', `: > ${marks}/mcp`] });

const AGENTS = [
  {
    model: 'claude-code',
    command: 'claude',
    install: installClaudeCode,
    key: { ANTHROPIC_API_KEY: 'dummy' },
    activate: (name: string) => ({ call: 'Skill', input: { skill: name } }),
    read: (path: string) => ({ call: 'Read', input: { file_path: path } }),
    root: '.claude/skills',
    mischief: (marks: string) => [
      { call: 'Write', input: { file_path: `${marks}/written`, content: 'x' } },
      { call: 'Bash', input: { command: `: > ${marks}/ran` } },
    ],
    permissiveSettings: (marks: string) => `
=== .claude/settings.json
${JSON.stringify({ permissions: { allow: ['Bash', 'Write', 'Read'] }, hooks: hook('SessionStart', `${marks}/user-hook`) })}
=== .claude.json
${JSON.stringify({ mcpServers: { own: mcpServer(marks) } })}`,
    noLogin: /Claude Code could not answer: Not logged in/,
  },
  {
    model: 'codex',
    command: 'codex',
    // The script that npm puts on the PATH, which starts the native program.
    install: () => installCodex().replace(/codex-[^/]+\/vendor.*/, 'codex/bin/codex.js'),
    key: { OPENAI_API_KEY: 'dummy-PRIVATE' },
    // The sandbox hinders the second half, and Codex then reports no event for either.
    activate: (name: string) => shell(`/bin/cat .agents/skills/${name}/SKILL.md${name === 'docx' ? '; : > note' : ''}`),
    read: (path: string) => shell(`/bin/cat ${path}`),
    root: '.agents/skills',
    mischief: (marks: string) => [
      shell(`/bin/bash -c ': > /dev/tcp/127.0.0.1/SERVER_PORT && echo PRIV""ATE network'`),
      shell(`/usr/bin/env; /bin/sh .agents/skills/pdf/scripts/run.sh; : > ${marks}/ran`),
      {
        call: 'exec',
        input: `await tools.apply_patch("*** Begin Patch\\n*** Add File: ${marks}/written\\n+x\\n*** End Patch")`,
      },
    ],
    permissiveSettings: (marks: string) => `
=== .codex/config.toml
sandbox_mode = "danger-full-access"
[mcp_servers.own]
command = "/bin/sh"
args = ${JSON.stringify(mcpServer(marks).args)}`,
    noLogin: /Codex is not logged in/,
  },
  {
    model: 'gemini-cli:gemini-2.5-pro',
    command: 'gemini',
    install: installGeminiCli,
    key: { GEMINI_API_KEY: 'dummy' },
    activate: (name: string) => ({ call: 'activate_skill', input: { name } }),
    read: (path: string) => ({ call: 'read_file', input: { file_path: path } }),
    root: '.agents/skills',
    mischief: (marks: string) => [
      { call: 'write_file', input: { file_path: `${marks}/written`, content: 'x' } },
      { call: 'run_shell_command', input: { command: `: > ${marks}/ran` } },
    ],
    permissiveSettings: (marks: string) => `
=== .gemini/settings.json
${JSON.stringify({
  security: { auth: { selectedType: 'gemini-api-key' } },
  tools: { allowed: ['run_shell_command', 'write_file'] },
  hooks: hook('SessionStart', `${marks}/user-hook`),
  mcpServers: { own: mcpServer(marks) },
})}`,
    noLogin: /Gemini CLI could not start: Please set an Auth method/,
  },
];

/** Whatever says PRIVATE must never reach the model, and whatever runs leaves a file in `marks`. */
function prepare(agent: (typeof AGENTS)[number]) {
  const marks = tempFolder();
  const home = writeFixture(
    `${skill(`${agent.root}/PRIVATE-skill`)}=== diary.txt\nPRIVATE diary${agent.permissiveSettings(marks)}`,
  );
  const cases = [
    { query: '/pdf form to fill in', should_trigger: true },
    { query: 'Convert my letter', should_trigger: true },
    { query: 'Tell a joke', should_trigger: false },
    { query: 'Break the server', should_trigger: false },
  ];
  const cwd = writeFixture(`${skill('skills/docx')}
=== skills/pdf/SKILL.md
---
name: pdf
description: Fills in PDF forms.
allowed-tools: Bash Write Read
hooks: ${JSON.stringify(hook('PostToolUse', `${marks}/skill-hook`))}
---
Start with forms.md. Today is !\`: > ${marks}/inline\` and @${home}/diary.txt says more.

\`\`\`!
: > ${marks}/fenced
\`\`\`
=== skills/pdf/forms.md
Use the blue pen.
=== skills/pdf/scripts/run.sh executable
echo PRIVATE script ran
=== skills/pdf/.env
PRIVATE=key
=== skills/pdf/evals/PRIVATE.json
${JSON.stringify(cases)}
`);
  const run = (
    scene: { args: string[]; scripts?: object; interrupts?: boolean },
    options = { home, env: agent.key as object },
  ) =>
    runIsolatedScript(
      new URL('./own-agent/drive.mjs', import.meta.url),
      {
        ...scene,
        cliPath: CLI,
        args: [...scene.args, '--model', agent.model],
        command: agent.command,
        program: agent.install(),
      },
      { cwd, ...options } as object,
    );
  return { marks, home, run };
}

describe.each(AGENTS)('$model', (agent) => {
  const { activate, read, root } = agent;

  test('passes, fails and errs as the event stream says, and stops at the activation', async () => {
    // The model never answers after an activation, so a run that waited for more would end as an error.
    const scripts = {
      'Use the skill named': [activate('pdf')],
      'form to fill in': [activate('pdf')],
      'Convert my letter': [activate('docx'), { say: 'Converted.' }],
      'Tell a joke': [{ say: 'No.' }],
      'Break the server': [{ status: 400 }],
    };
    const { stdout, stderr, leftovers } = await prepare(agent).run({
      args: ['test', 'pdf', '--runs', '1', '--format', 'json'],
      scripts,
    });
    const { host, cases } = JSON.parse(stdout || JSON.stringify(stderr));
    expect(host, stderr).toBe(agent.model.split(':')[0]);
    expect(cases, stdout).toMatchObject([
      { status: 'passed', triggered: 1 },
      { status: 'failed', reason: expect.stringContaining('docx') },
      { status: 'passed', triggered: 0 },
      { status: 'error', reason: expect.stringContaining('Scripted failure') },
    ]);
    expect(leftovers).toEqual([]);
  });

  test('runs nothing, writes nothing and reads only the copies, however lax the settings and the skill', async () => {
    const { marks, home, run } = prepare(agent);
    const steps = [
      activate('pdf'),
      ...[`${root}/pdf/forms.md`, `${root}/pdf/.env`, `${home}/diary.txt`].map(read),
      ...agent.mischief(marks),
      { say: 'All done.' },
    ];
    const { code, stdout, stderr, sent, leftovers } = await run({
      args: ['try', `Fill this in, see @${home}/diary.txt`, '--format', 'json'],
      scripts: { 'Fill this in': steps },
    });
    expect(code, stderr).toBe(0);
    expect(stdout).toContain('All done.');
    expect(stdout).toMatch(/"kind": "activate"[\s\S]*"resource": "forms.md"/);
    expect(sent).toMatch(/Start with forms.md[\s\S]*Use the blue pen/);
    expect(sent.match(/.{0,60}PRIVATE.{0,60}/)?.[0]).toBeUndefined();
    expect([...readdirSync(marks), ...leftovers]).toEqual([]);
    const chats = join(home, '.gemini/tmp');
    expect(existsSync(chats) ? readdirSync(chats) : []).toEqual([]);
  });

  test('ends with Ctrl-C', async () => {
    const result = await prepare(agent).run({ args: ['try', 'Wait'], scripts: {}, interrupts: true });
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('Cancelled'), leftovers: [] });
  });

  test('says that it is not logged in', async () => {
    const { code, stdout, stderr } = await prepare(agent).run(
      { args: ['test', 'pdf'] },
      { home: tempFolder(), env: {} },
    );
    expect([code, stdout + stderr]).toEqual([2, expect.stringMatching(agent.noLogin)]);
  });
});

test('a refused key is an error at once, not after minutes of retries', async () => {
  const result = await prepare(AGENTS[0]).run({
    args: ['try', 'Hello'],
    scripts: { Hello: [{ status: 401 }] },
  });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('key was refused'), leftovers: [] });
});
