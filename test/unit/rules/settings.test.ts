// test/hosts/assistants/claude-code-settings.test.ts puts the permissions and commands to the real program.
import { describe, expect, test } from 'vitest';
import { openFixture, skill } from '../../support/fixture.js';
import { afterFix, findingsIn, marked, PDF, withHeader } from './skill-text.js';

const withKeys = (lines: string, body = 'Fill in each field.', folder = 'skills/pdf') =>
  `=== ${folder}/SKILL.md\n---\nname: pdf\ndescription: Fills in PDF forms.\n${lines && `${lines}\n`}---\n${body}\n`;
const CLAUDE = '.claude/skills/pdf';

describe('permission patterns', () => {
  test.each([
    ['Bash(npx:prober:*)', 'Bash(npx prober:*)'],
    ['Bash(git:status)', 'Bash(git status)'],
    ['Bash(git:* --dry-run)', 'Bash(git * --dry-run)'],
    ['Bash(git:*, gh:*)', 'Bash(git:*), Bash(gh:*)'],
    ['Bash(python scripts/*:*)', 'Bash(python scripts/*)'],
    ['Bash(git * main:*)', 'Bash(git * main *)'],
    ['Bash(curl, */find.sh, gh:*)', 'Bash(curl), Bash(*/find.sh), Bash(gh:*)'],
    ['Bash(git add :*)', 'Bash(git add:*)'],
    ['Bash(git add:*', 'Bash(git add:*)'],
    ['Bash (git add:*)', 'Bash(git add:*)'],
  ])('%s is mended to %s, as text and in a list', (written, meant) => {
    for (const spelling of ['Read, RULE', '"Read RULE"', "'RULE'", '\n  - Read\n  - RULE']) {
      const fixture = withKeys(`allowed-tools: ${spelling.replace('RULE', written)}`);
      expect(findingsIn(fixture)).toMatchObject([{ rule: 'unmatched-permission', severity: 'warning' }]);
      const fixed = afterFix(fixture);
      expect([fixed.text(PDF), fixed.findings()]).toEqual([expect.stringContaining(meant), []]);
    }
  });

  test('each is marked on its own', () => {
    expect(marked(withKeys('allowed-tools: Bash(npx:prober:*) Read Bash(npm:ci:*)'))).toEqual([
      'warning unmatched-permission: Bash(npx:prober:*)',
      'warning unmatched-permission: Bash(npm:ci:*)',
    ]);
  });

  test.each([
    'Bash(git add:*) Bash(npm run test:*) Bash(npm run test:unit) Bash(git * main) Bash(*) Bash',
    'Bash(echo a,b) Bash(C:/tools/run.exe *) Bash(curl https://example.com/*) Bash(echo $(date))',
    'WebFetch(domain:example.com), mcp__notes__*, Skill(office:pdf), Read(./docs/**), shell(git:status)',
  ])('%s is left alone', (rules) => expect(marked(withKeys(`allowed-tools: ${rules}`))).toEqual([]));

  test("a tool in lower case is another host's, unless the skill is for Claude Code alone", () => {
    expect(marked(withKeys('allowed-tools: bash'))).toEqual([]);
    expect(marked(withKeys('allowed-tools: bash', 'Fill.', CLAUDE))).toEqual(['warning unmatched-permission: bash']);
    expect(marked(withKeys('allowed-tools: Bash(npm:ci:*)'), ['codex'])).toEqual([]);
  });
});

describe('a key that needs another', () => {
  test.each(['agent: Explore', 'background: true'])('"%s" needs a fork', (line) => {
    const fixture = withKeys(line, 'Fill.', CLAUDE);
    expect(marked(fixture)).toEqual([`warning ineffective-key: ${line.split(':')[0]}`]);
    for (const title of [/Add/, /Remove/]) expect(afterFix(fixture, { title }).findings()).toEqual([]);
  });

  test('a skill that nobody can start is told so', () => {
    const fixture = withKeys('disable-model-invocation: true\nuser-invocable: false', 'Fill.', CLAUDE);
    expect(marked(fixture)).toEqual(['info ineffective-key: user-invocable']);
    expect(afterFix(fixture).findings()).toEqual([]);
  });
});

describe('a tool that the skill lacks', () => {
  test.each([
    ['context: fork', 'Pick the form with AskUserQuestion.', ['AskUserQuestion']],
    ['context: fork\nagent: Explore\nallowed-tools: Read Write Edit', 'Save the form with the Write tool.', ['Write']],
    ['allowed-tools: Read Edit\ndisallowed-tools: Edit', 'Fill.', ['Edit']],
    ['allowed-tools: Bash\ndisallowed-tools: Bash(rm *)', 'Fill.', []],
    ['context: fork', 'Do not use AskUserQuestion; return your questions.', []],
  ])('%j with %j', (keys, body, tools) => {
    expect(marked(withKeys(keys, body))).toEqual(tools.map((tool) => `warning unavailable-tool: ${tool}`));
  });

  test('is info when it is allowed and never asked for', () => {
    const fixture = withKeys('context: fork\nallowed-tools: Read, AskUserQuestion', 'Fill.');
    expect(marked(fixture)).toEqual(['info unavailable-tool: AskUserQuestion']);
  });
});

describe('a load-time command', () => {
  test.each([
    ['', '!`gh pr view --json title`', 'Bash(gh pr view *)'],
    ['allowed-tools: Read', '!`git status && npm test 2>&1 | head`', 'Read, Bash(npm test *)'],
    ['allowed-tools: [Read]', '```!\nnpm test\nmake -s lint\n```', 'Bash(npm test *), Bash(make *)'],
    ['allowed-tools: Bash(npm run test:*)', '!`npm run test:unit`', 'Bash(npm run test:unit *)'],
  ])('under %j, %j is allowed by the fix', (keys, body, added) => {
    expect(findingsIn(withKeys(keys, body))).toMatchObject([{ rule: 'aborting-command', severity: 'warning' }]);
    const fixed = afterFix(withKeys(keys, body));
    expect([fixed.text(PDF), fixed.findings()]).toEqual([expect.stringContaining(added), []]);
  });

  test.each([
    ['allowed-tools: Bash', '```!\nsh {skill-dir}/state.sh "$(ls)"\n```', /nothing replaces {skill-dir}/],
    ['allowed-tools: Bash(git *)', '!`git diff $(git merge-base HEAD main)`', /holds another/],
  ])('under %j, %j aborts', (keys, body, message) => {
    const fixture = `${withKeys(keys, body)}=== skills/pdf/state.sh\n`;
    expect(findingsIn(fixture).map((finding) => finding.message)).toEqual([expect.stringMatching(message)]);
  });

  test.each([
    ['', "!`git log --oneline -5` and !`node --version` and !`echo '$(date)'`"],
    ['', 'Both `!`-rules and `gh` apply.'],
    ['allowed-tools: Bash', '!`gh pr view $(cat number)`'],
    ['allowed-tools: Bash(gh:*)', '!`gh pr view 2>/dev/null || echo none`'],
  ])('under %j, %j is left alone', (keys, body) => expect(marked(withKeys(keys, body))).toEqual([]));

  test("the project's settings can allow it, and other hosts run nothing", () => {
    const settings = '=== .claude/settings.json\n{ "permissions": { "allow": ["Bash(gh pr *)"] } }\n';
    expect(marked(withKeys('', '!`gh pr view`', CLAUDE) + settings)).toEqual([]);
    expect(marked(withKeys('', '!`gh issue list`', CLAUDE) + settings)).toHaveLength(1);
    expect(marked(withKeys('', '!`gh pr view`'), ['codex'])).toEqual([]);
  });
});

describe("a built-in command's name", () => {
  test.each([
    [
      '.claude/skills/review',
      'info On Claude Code, /review runs this skill in place of the built-in /code-review, whose alias it is',
    ],
    ['.claude/skills/simplify', 'info On Claude Code, /simplify runs this skill in place of the built-in command'],
    ['.github/skills/review', 'info On Copilot, /review does not run this skill but the built-in command'],
  ])('%s says which one a user gets', (folder, expected) => {
    expect(findingsIn(skill(folder)).map(({ severity, message }) => `${severity} ${message}`)).toEqual([expected]);
  });

  test('is a warning when that leaves no way to start the skill', () => {
    const fixture = skill('.github/skills/plan').replace('description', 'disable-model-invocation: true\ndescription');
    expect(marked(fixture)).toEqual(['warning built-in-name: plan']);
  });

  test('is free in a plugin, and where no host is a target', () => {
    expect(marked(skill('skills/review'))).toEqual([]);
    expect(marked(`${skill('skills/review')}=== .claude-plugin/plugin.json\n{ "name": "office" }\n`)).toEqual([]);
  });
});

describe('.agents/skills', () => {
  const fixture = withHeader('description: Fills in PDF forms.\nuser-invocable: "no"', '.agents/skills/pdf');

  test('is read by several hosts, and what one of the others refuses is a warning', () => {
    const long = withHeader('description: Fills in PDF forms.', '.agents/skills/pdf').replace('name: pdf\n', '');
    expect(findingsIn(long)).toMatchObject([{ hosts: ['gemini-cli', 'opencode'] }]);
    expect(findingsIn(fixture)).toMatchObject([
      { hosts: ['copilot'], message: expect.stringContaining('Copilot skips') },
    ]);
  });

  test('is not searched as deep by all of them', () => {
    expect(findingsIn(skill('.agents/skills/office/pdf'))).toMatchObject([
      { rule: 'undiscovered-skill', severity: 'warning', hosts: ['gemini-cli'] },
    ]);
  });

  test('is for the named hosts alone, once some are named', () => {
    expect(findingsIn(fixture, ['codex']).flatMap(({ hosts }) => hosts)).toEqual([]);
  });

  test("may differ from a mirror in another host's folder", () => {
    expect(marked(skill('.agents/skills/pdf', 'One.') + skill('.claude/skills/pdf', 'Two.')).join()).not.toContain(
      'name-collision',
    );
  });
});

describe('lost on the way', () => {
  test("a page at the plugin's top is not found by a path from the skill", () => {
    const fixture = `${withKeys('', 'Each task must meet `references/done.md`.')}=== references/done.md\n# Done\n=== .claude-plugin/plugin.json\n{ "name": "office" }\n`;
    expect(marked(fixture)).toEqual(['warning misplaced-resource: references/done.md']);
    for (const title of [/Copy/, /CLAUDE_PLUGIN_ROOT/]) expect(afterFix(fixture, { title }).findings()).toEqual([]);
  });

  test("a project's own skill may point at the project's pages", () => {
    expect(marked(`${withKeys('', 'Read `references/done.md`.', CLAUDE)}=== references/done.md\n# Done\n`)).toEqual([]);
  });

  test.each([
    ['bash scripts/list.sh', 'list.sh', 1],
    ['./scripts/list.py --all', 'list.py', 1],
    ['python scripts/list.py', 'list.py', 0],
  ])('"%s" with CRLF', (command, script, amount) => {
    const fixture = `${withKeys('', `Run \`${command}\`.`)}=== skills/pdf/scripts/${script} crlf\n#!/usr/bin/env x\nok\n`;
    const project = openFixture(fixture);
    const found = () => project.findings().filter(({ rule }) => rule === 'crlf-script');
    expect(found()).toHaveLength(amount);
    project.apply(found().flatMap(({ fixes }) => fixes[0].changes));
    expect(found()).toEqual([]);
  });

  test.each([
    ['.github/skills/pdf', '../../skills/pdf'],
    ['.claude/skills', '../skills'],
    ['skills/pdf/scripts', '../../shared/scripts'],
    ['skills/pdf/notes.md', '../../shared/notes.md'],
  ])('%s was a symlink', (path, target) => {
    const others = '=== shared/scripts/a.py\n=== shared/notes.md\n# Notes\n';
    expect(marked(`${withKeys('', 'Read notes.md.')}${others}=== ${path}\n${target}`)).toEqual([
      `error flattened-symlink: ${target}`,
    ]);
  });

  test('other files without an ending are no symlinks', () => {
    expect(
      marked(`${withKeys('')}=== skills/LICENSE\nMIT\n=== skills/VERSION\n1.0\n=== skills/CODEOWNERS\n./ @me\n`),
    ).toEqual([]);
  });

  test('an upload is reported to refuse a file name outside ASCII', () => {
    const fixture = `${withKeys('', 'Read références.md.')}=== skills/pdf/références.md\n# Champs\n`;
    expect(marked(fixture)).toEqual([]);
    expect(findingsIn(fixture, ['claude-upload'])).toMatchObject([
      { rule: 'refused-by-host', message: expect.stringContaining('références.md') },
    ]);
  });
});
