import { describe, expect, test } from 'vitest';
import { completionsAt } from '../../../server/src/core/features/completion/index.js';
import { definitionAt } from '../../../server/src/core/features/definition.js';
import { followMoves } from '../../../server/src/core/features/following.js';
import { referencesAt } from '../../../server/src/core/features/references.js';
import { renameAt } from '../../../server/src/core/features/rename.js';
import { locationOf } from '../../../server/src/core/project/locations.js';
import { openFixture, skill, TOP } from '../../support/fixture.js';
import { afterFix, marked } from '../rules/skill-text.js';
import { openAtCursor, outcome, placeOf } from './support.js';

const PROJECT = `=== .claude-plugin/marketplace.json
{ "name": "shop", "owner": { "name": "Shop" }, "plugins": [{ "name": "office", "source": "./office" }, { "name": "mail", "source": "./mail" }] }
${skill('office/skills/pdf', 'Run scripts/fill.py.')}=== office/skills/pdf/scripts/fill.py
=== office/skills/sign/SKILL.md
---
name: sign
description: Signs contracts.
context: fork
agent: office:clerk
---
First use office:pdf, then /office:file. Not other:pdf, nor office:pdf-x.txt.
=== office/agents/clerk.md
---
name: clerk
description: Does the paperwork.
skills: pdf, office:sign
---
Go.
=== office/commands/file.md
File it.
=== office/hooks/hooks.json
{ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "python \${CLAUDE_PLUGIN_ROOT}/skills/pdf/scripts/fill.py" }] }] } }
${skill('mail/skills/send', 'Attach what `office:pdf` made.')}=== README.md
Try /office:pdf.
`;

/** The project with the cursor at the end of the first `text`. */
const at = (text: string, project = PROJECT) => openAtCursor(project.replace(text, () => `${text}‸`));
const hook = (command: string) =>
  `{ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "python ${command}" }] }] } }`;

test.each([
  ['use office:p', 'office/skills/pdf/SKILL.md:2'],
  ['use off', 'office/skills/pdf/SKILL.md:2'],
  ['/office:fi', 'office/commands/file.md:1'],
  ['agent: office:cl', 'office/agents/clerk.md:2'],
  ['skills: p', 'office/skills/pdf/SKILL.md:2'],
  ['pdf, office:s', 'office/skills/sign/SKILL.md:2'],
  ['ROOT}/skills/p', 'office/skills/pdf/scripts/fill.py:1'],
])('the definition at %j', (text, place) => expect(placeOf(definitionAt(...at(text).at)!.target)).toBe(place));

test("a skill's references include its calls, its subagents and its hooks", () => {
  const project = at('name: p');
  const places = referencesAt(...project.at).map(({ file, span }) => placeOf(locationOf(project.library, file, span)));
  expect(places.sort()).toEqual([
    'README.md:1',
    'mail/skills/send/SKILL.md:5',
    'office/agents/clerk.md:4',
    'office/hooks/hooks.json:1',
    'office/skills/pdf/SKILL.md:2',
    'office/skills/sign/SKILL.md:7',
  ]);
});

test.each([
  ['what `office:', ['office:pdf', 'office:sign', 'office:file', 'office:clerk']],
  ['agent: office:', ['office:clerk']],
  ['skills: pdf, ', ['office:pdf', 'office:sign', 'mail:send']],
  ['PLUGIN_ROOT}/', ['agents/', 'commands/', 'hooks/', 'skills/']],
  ['PLUGIN_ROOT}/skills/pdf/scripts/', ['fill.py']],
  ['Not other:', []],
])('completion after %j', (text, labels) => {
  expect(
    completionsAt(...at(text).at)
      .map(({ label }) => label)
      .sort(),
  ).toEqual(labels.toSorted());
});

describe('renaming', () => {
  const rename = (text: string, name: string, fixture?: string) => {
    const project = at(text, fixture);
    return outcome(project, renameAt(...project.at, name));
  };

  test('a skill reaches calls, subagents and hooks', () =>
    expect(rename('use office:p', 'forms')).toEqual({
      'README.md': ['Try /office:forms.'],
      'mail/skills/send/SKILL.md': ['Attach what `office:forms` made.'],
      'office/agents/clerk.md': ['skills: forms, office:sign'],
      'office/hooks/hooks.json': [hook('${CLAUDE_PLUGIN_ROOT}/skills/forms/scripts/fill.py')],
      'office/skills/pdf/SKILL.md': ['name: forms'],
      'office/skills/sign/SKILL.md': [
        'First use office:forms, then /office:file. Not other:pdf, nor office:pdf-x.txt.',
      ],
      'office/skills/pdf ->': 'office/skills/forms',
    }));

  test('a subagent reaches its file and the skills that run in it', () =>
    expect(rename('name: cl', 'notary')).toEqual({
      'office/agents/clerk.md': ['name: notary'],
      'office/skills/sign/SKILL.md': ['agent: office:notary'],
      'office/agents/clerk.md ->': 'office/agents/notary.md',
    }));

  test('a command that a manifest names is found, and keeps its name when its file moves', () => {
    const commands = { file: { source: './commands/file.md' } };
    const project = `${PROJECT}=== office/.claude-plugin/plugin.json\n${JSON.stringify({ name: 'office', commands })}\n`;
    const { library, at: cursor } = at('/office:fi', project);
    expect(JSON.stringify(definitionAt(...cursor))).toContain('office/commands/file.md');
    expect(() => renameAt(...cursor, 'store')).toThrow(/manifest/);
    const moved = followMoves(library, [{ from: `${TOP}/office/commands/file.md`, to: `${TOP}/office/commands/a.md` }]);
    expect(moved.map(({ file }) => file)).toEqual([`${TOP}/office/.claude-plugin/plugin.json`]);
  });

  test('a command moves its file, unless a skill has the name', () => {
    expect(rename('/office:fi', 'store')['office/commands/file.md ->']).toBe('office/commands/store.md');
    expect(() => rename('/office:fi', 'pdf')).toThrow(/taken/);
  });

  test("works in the project's own folders too, though Git ignores them", () => {
    const fixture = `=== .gitignore\n.claude\n${skill('.claude/skills/pdf')}=== .claude/agents/a.md\n---\nname: a\nskills:\n  - pdf\n---\n`;
    expect(rename('name: p', 'forms', fixture)['.claude/agents/a.md']).toEqual(['  - forms']);
  });
});

describe('a subagent or a command in a subfolder', () => {
  const NESTED = `${PROJECT}=== office/agents/desk/typist.md\n---\nname: typist\n---\nType.
=== office/agents/desk/usher.md\n---\nname: usher\n---\nGreet.
=== office/commands/post/stamp.md\nStamp it.
${skill('mail/skills/type', 'Have office:desk:typist do it, then run /office:post:stamp. The skill keeps office:state:draft.')}`;
  const saying = (typist: string, stamp: string) => [
    `Have ${typist} do it, then run /${stamp}. The skill keeps office:state:draft.`,
  ];
  const rename = (text: string, name: string) => {
    const project = at(text, NESTED);
    return outcome(project, renameAt(...project.at, name))['mail/skills/type/SKILL.md'];
  };

  test('has a definition, and a key with as many colons is no unknown name', () => {
    expect(placeOf(definitionAt(...at('Have office:de', NESTED).at)!.target)).toBe('office/agents/desk/typist.md:2');
    expect(marked(NESTED).filter((finding) => finding.includes('unknown-plugin-skill'))).toEqual([]);
  });

  test('is renamed in its calls, unless a neighbour has the name', () => {
    expect(rename('name: ty', 'scribe')).toEqual(saying('office:desk:scribe', 'office:post:stamp'));
    expect(rename('post:st', 'seal')).toEqual(saying('office:desk:typist', 'office:post:seal'));
    for (const taken of ['usher', 'clerk']) expect(() => rename('name: ty', taken)).toThrow(/taken/);
  });

  test.each([
    ['office/agents/desk', 'office/agents/hall', 'office:hall:typist', 'office:post:stamp'],
    ['office/agents/desk/typist.md', 'mail/agents/typist.md', 'mail:typist', 'office:post:stamp'],
    ['office/commands/post/stamp.md', 'office/commands/a/b/seal.md', 'office:desk:typist', 'office:a:b:seal'],
    ['office/commands/post/stamp.md', 'office/skills/seal/SKILL.md', 'office:desk:typist', 'office:seal'],
    ['office/agents/desk/typist.md', 'mail/staff/typist.md', 'mail:typist', 'office:post:stamp'],
  ])('is followed from %s to %s', (from, to, typist, stamp) => {
    const project = openFixture(NESTED);
    const changes = followMoves(project.library, [{ from: `${TOP}/${from}`, to: `${TOP}/${to}` }]);
    expect(outcome(project, changes)['mail/skills/type/SKILL.md']).toEqual(saying(typist, stamp));
  });
});

describe('a move', () => {
  const move = (from: string, to: string) => {
    const project = openFixture(PROJECT);
    return outcome(project, followMoves(project.library, [{ from: `${TOP}/${from}`, to: `${TOP}/${to}` }]));
  };

  test("to another plugin changes the skill's full name", () =>
    expect(move('office/skills/pdf', 'mail/skills/pdf')['README.md']).toEqual(['Try /mail:pdf.']));

  test("of a command's file changes its calls", () =>
    expect(move('office/commands/file.md', 'office/commands/store.md')['office/skills/sign/SKILL.md']).toEqual([
      expect.stringContaining('then /office:store.'),
    ]));

  test("keeps a hook's script one word", () =>
    expect(move('office/skills/pdf/scripts/fill.py', 'office/bin/fill in.py')['office/hooks/hooks.json']).toEqual([
      hook('\\"${CLAUDE_PLUGIN_ROOT}/bin/fill in.py\\"'),
    ]));
});

describe('a call of what the plugin lacks', () => {
  const saying = (body: string) => PROJECT.replace('Attach what `office:pdf` made.', body);
  const unknown = (fixture: string) => marked(fixture).filter((finding) => finding.includes('unknown-plugin-skill'));

  test.each([
    ['Use the skill office:pdfs.', 'office:pdfs', 'office:pdf.'],
    ['Run /mail:sign first.', 'mail:sign', '/office:sign'],
  ])('%j is flagged, with what was meant', (body, name, mended) => {
    expect(unknown(saying(body))).toEqual([`warning unknown-plugin-skill: ${name}`]);
    expect(afterFix(saying(body)).text('mail/skills/send/SKILL.md')).toContain(mended);
  });

  test.each([
    'Run `npm run office:build`.',
    'Use the skill other:gone.',
    'The agent writes `<office:note></office:note>`.',
    'Run /office:review.\n=== office/workflows/a.js\nexport const meta = { name: "review" };',
    'Skills are called like /office:gone.',
  ])('%j is left alone', (body) => expect(unknown(saying(body))).toEqual([]));
});
