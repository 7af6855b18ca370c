// What keeps a skill that has arrived from working. test/hosts/plugins/running.test.ts holds the same to Claude Code.
import { expect, test } from 'vitest';
import { lensesOf } from '../../../server/src/core/features/glance.js';
import { requireHost } from '../../../server/src/core/hosts/index.js';
import { select } from '../../../server/src/core/index/selection.js';
import { compatibility } from '../../../server/src/core/views/compatibility.js';
import { openFixture, skill, TOP } from '../../support/fixture.js';
import { afterFix, findingsIn } from '../rules/skill-text.js';
import { inPlugin, seriousIn, tellsApart } from '../rules/telling-apart.js';
import { hookOn, manifest, skillWith, subagent } from './fixtures.js';

const withKeys = (keys: string, body?: string) => manifest() + skillWith('skills/pdf', keys, body);

tellsApart(
  'aborting-command',
  [
    ['cat README.md', 'cat ${CLAUDE_SKILL_DIR}/SKILL.md'],
    ['echo ~/.notes', 'ls ~/.notes 2>/dev/null || true'],
    ["echo $HOME '$EDITOR' $form", 'echo "${EDITOR:-vi}"'],
    ['echo "in case it is in use"', 'case a in a) echo a;; esac'],
    ['grep -c "$HOME" README.md', 'grep -c a "$HOME/.notes"'],
    ['which task', 'command -v task'],
    ['"${CLAUDE_SKILL_DIR}/a.sh" b', 'sh a.sh'],
  ],
  (command) =>
    `${withKeys('arguments: form\nallowed-tools: Bash(${CLAUDE_SKILL_DIR}/a.sh *), Bash(sh *)', `!\`${command}\``)}=== skills/pdf/a.sh executable\n`,
);

test("a project's skill may read its own files", () =>
  expect(seriousIn(skill('.claude/skills/pdf', '!`cat ${CLAUDE_SKILL_DIR}/SKILL.md`'))).toEqual([]));

test('a command that is refused is remarked on beside the verdict', () => {
  const { library } = openFixture(inPlugin('!`gh pr list`'));
  const { skills } = compatibility(library, select(library, { folder: TOP, selectors: [] }), [
    requireHost('claude-code'),
  ]);
  expect(skills[0].verdicts['claude-code'].remarks).toMatchObject([{ message: expect.stringContaining('gh pr list') }]);
  const { lenses } = lensesOf(library, skills[0].path, (text) => text.length);
  expect(lenses[1]).toMatchObject({ title: 'Loads on Claude Code*', tooltip: expect.stringContaining('gh pr list') });
});

test('an exclamation mark that ends inline code starts no command', () =>
  expect(findingsIn(inPlugin('Say `ship !` or `wait`.'))).toEqual([]));

tellsApart(
  'unknown-subagent',
  [['tools:clerk', 'clerk']],
  (name) => withKeys(`context: fork\nagent: ${name}`) + subagent('agents/clerk'),
);

test("the fix for a misspelt subagent has its plugin's name", () =>
  expect(
    afterFix(withKeys('context: fork\nagent: clark') + subagent('agents/clerk')).text('skills/pdf/SKILL.md'),
  ).toContain('agent: "tools:clerk"'));

tellsApart(
  'missing-hook-script',
  [['sh "${CLAUDE_PLUGIN_ROOT}/hooks/a.sh"', '"${CLAUDE_PLUGIN_ROOT}/hooks/a.sh" now']],
  (command) =>
    `${inPlugin('Go.')}=== hooks/hooks.json\n${JSON.stringify({ hooks: hookOn(command) })}\n=== hooks/a.sh\n`,
);

tellsApart(
  'missing-hook-script',
  [
    ['./bin/of-project.sh', './bin/a.sh'],
    ['sh ${CLAUDE_PLUGIN_ROOT}/skills/pdf/bin/a.sh', 'sh bin/a.sh'],
  ],
  (command) => `${withKeys(`hooks: ${JSON.stringify(hookOn(command))}`)}=== skills/pdf/bin/a.sh executable\n`,
);

tellsApart(
  'shifted-argument',
  [
    ['Fill $0 from $1.', 'Fill $1 from $2.'],
    ['It costs $1 per form, or $2.', 'Fill $1/$2.'],
    ['Take the data from $1.', 'Take `$1`, and then `$2`.'],
  ],
  (body) => withKeys('argument-hint: <form> <data>', body),
);

tellsApart(
  'unmatched-permission',
  [
    ['mcp__store__find, mcp__plugin_tools_store__*', 'mcp__plugin_tools_store__*\ndisallowed-tools: mcp__store__find'],
    ['mcp__other__find', 'mcp__store__find'],
    ['mcp__store__find, mcp__plugin_tools_store__find', 'mcp__store'],
  ],
  (tools) =>
    `${withKeys(`allowed-tools: ${tools}`)}=== .mcp.json\n{ "mcpServers": { "store": { "command": "store" } } }\n`,
);

tellsApart(
  'invalid-openai-yaml',
  [['policy:\n  allow_implicit_invocation: true', 'allow_implicit_invocation: false']],
  (text) => `${skill('skills/pdf')}=== skills/pdf/agents/openai.yaml\n${text}\n`,
);

test('the boolean that hides a skill from npx skills is not to be quoted', () => {
  const rules = (key: string) =>
    findingsIn(skillWith('skills/pdf', `metadata:\n  ${key}: true`)).map(({ rule }) => rule);
  expect([rules('internal'), rules('reviewed')]).toEqual([[], ['retyped-value']]);
});

tellsApart('shifted-argument', [['Review $ARGUMENTS. Prefer `id = $1`.', 'Review $1.']], (body) =>
  withKeys('argument-hint: <file>', body),
);

test('a rule to read one place covers no other, and a folder that the project adds counts', () => {
  const reading = (allowed: string) =>
    skillWith('.claude/skills/pdf', `allowed-tools: ${allowed}`, '!`cat ~/.notes/a.md`');
  const added = '=== .claude/settings.json\n{ "permissions": { "additionalDirectories": ["~/.notes/"] } }\n';
  expect(seriousIn(reading('Read(~/.plans/**)'))).toEqual(['aborting-command']);
  expect([seriousIn(reading('Read(~/.notes/**)')), seriousIn(reading('Read') + added)]).toEqual([[], []]);
});

test.each(['bash -c "make all"', 'ls ~', 'cat ~/.notes/$ARGUMENTS.md'])('no fix allows more than %s needs', (command) =>
  expect(openFixture(inPlugin(`!\`${command}\``)).findings()).toMatchObject([{ rule: 'aborting-command', fixes: [] }]),
);

test("a script among a hook's arguments, or with another way to run, need not be executable", () => {
  const script = '${CLAUDE_PLUGIN_ROOT}/hooks/a.js';
  const hooks = [{ command: 'node', args: [script] }, { command: `${script} || node ${script}` }];
  const file = JSON.stringify({ hooks: { Stop: [{ hooks: hooks.map((hook) => ({ type: 'command', ...hook })) }] } });
  expect(findingsIn(`${inPlugin('Go.')}=== hooks/hooks.json\n${file}\n=== hooks/a.js\n`)).toEqual([]);
});

test('for gh skill, an executable script needs an interpreter too', () => {
  const rules = (command: string, hosts: string[]) =>
    openFixture(`${skill('skills/pdf', `Run \`${command}\`.`)}=== skills/pdf/fill.sh executable\n`, { hosts })
      .findings()
      .map(({ rule }) => rule);
  expect(rules('./fill.sh', ['gh-skill'])).toEqual(['script-not-executable']);
  expect([rules('sh ./fill.sh', ['gh-skill']), rules('./fill.sh', ['skills-cli'])]).toEqual([[], []]);
});
