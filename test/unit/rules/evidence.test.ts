import { describe, expect, test } from 'vitest';
import { foundUnder } from '../../../server/src/core/project/discovery.js';
import { localFindings } from '../../../server/src/core/rules/check.js';
import { openFixture, skill, TOP } from '../../support/fixture.js';
import { manifest, marketplace, skillWith } from '../plugins/fixtures.js';
import { findingsIn, withBody, withHeader } from './skill-text.js';
import { fenced, inPage, inPlugin, seriousIn, tellsApart } from './telling-apart.js';

describe('a missing path', () => {
  const root = '${CLAUDE_PLUGIN_ROOT}';
  tellsApart(
    'missing-reference',
    [
      [`Run \`${root}/scripts/SCRIPT.py\`.`, `Run \`${root}/scripts/fill.py\`.`],
      [`Run \`${root}/hooks/my-hook.ts\`.`, `Run \`${root}/hooks/my-forms.ts\`.`],
      [fenced('json', `"command": "${root}/server.ts"`), fenced('sh', `node ${root}/server.ts`)],
      ['Findings in `scripts/watch.sh` go first.', '## Scripts\n\n- `scripts/watch.sh`: watches'],
      ['Fonts load from project `assets/fonts/`.', 'Fonts load from `assets/fonts/`.'],
      ['Read `reference/debt.md`.', 'Read `reference/debt.md`.\n=== skills/pdf/references/a.txt'],
      ['Read `../task.md` first.', 'Read `../mail/SKILL.md` first.'],
      ['Cite `../context/shared.md`, see `../context/a.md`.', 'See `../../references/shared.md`.'],
      [
        `## In \`mail\`\n\n- \`references/a.md\`\n${skill('skills/mail')}=== skills/mail/references/a.md`,
        `## In \`mail\`\n\n- [It](references/a.md)\n${skill('skills/mail')}=== skills/mail/references/a.md`,
      ],
      ['## Sibling skills\n\n- mail: `references/a.md`', '## Pages\n\n- mail: `references/a.md`'],
      ['Ask for `baseDir`. Open `{baseDir}/root.tsx`.', "`baseDir` is the skill's folder. Open `{baseDir}/root.tsx`."],
      ['Run `scripts/dist/check.mjs`.', 'Run `scripts/check.mjs`.'],
      ["See the `games` plugin's `references/a.md`.", "See this plugin's `references/a.md`."],
      ['See `git-hosting` → `references/a.md`.', 'See hosting → `references/a.md`.'],
      ['| `references/a.md` | Removed |', '| `references/a.md` | Forms |'],
      ['Save the report to [report.md](./report.md).', 'Take the form from [report.md](./report.md).'],
      [
        `${fenced('', 'guides/\n└── staff.md')}\n\n[Staff](staff.md)`,
        `${fenced('', 'pdf/\n├── SKILL.md\n└── staff.md')}\n\n[Staff](staff.md)`,
      ],
      [
        'Run `scripts/check.py`.\n=== skills/pdf/templates/check.py',
        'Run `scripts/check.py`.\n=== skills/pdf/tools/check.py',
      ],
      ['Run `${plugin_root}/bin/a.sh`.\n=== bin/a.sh', 'Run `${plugin_root}/bin/b.sh`.\n=== bin/a.sh'],
      [
        `See \`/tools:mail\` \`references/a.md\`.\n${skill('skills/mail')}=== skills/mail/references/a.md`,
        `See \`references/a.md\`.\n${skill('skills/mail')}=== skills/mail/references/a.md`,
      ],
    ],
    inPlugin,
  );

  const links = '[a](b.md) [c](c.md) [d](d.md) [e](e.md) [back](SKILL.md)\n\n';
  tellsApart(
    'missing-reference',
    [
      ['- "For forms, see [Forms](forms.md)"', '- For forms, see [Forms](forms.md)'],
      ['Ported from another kit: `skills/pdf/b.md`', 'See `skills/pdf/b.md`'],
      ['[Plan](docs/plan.md)\n=== docs/plan.md', '[Plan](../docs/plan.md)\n=== docs/plan.md'],
    ],
    inPage,
  );

  test('is info in a page too long to have been written for the skill', () => {
    expect(seriousIn(inPage(links + 'Words.\n\n'.repeat(15_000)))).toEqual([]);
    expect(seriousIn(inPage(links))).toEqual(['missing-reference']);
  });

  test('may start at the top, where folders repeat their names', () => {
    const folder = 'skills/kit/skills/pdf';
    const found = (name: string) => seriousIn(`${withBody(`See \`${folder}/${name}\`.`, folder)}=== ${folder}/a.txt\n`);
    expect(found('a.txt')).not.toContain('missing-reference');
    expect(found('b.txt')).toContain('missing-reference');
  });
});

tellsApart(
  'missing-anchor',
  [
    ['## Shims [#](#activate)', '## Shims\n\n[Start](#activate)'],
    ['---\ntitle: Help\n---\n[Forum](#forum)', '# Help\n\n[Forum](#forum)'],
  ],
  inPage,
);

tellsApart(
  'unportable-path',
  [
    ['**Source:** `skills/pdf/a.py`', 'Run `skills/pdf/a.py`.'],
    ['Run `python skills/pdf/tests/a.py`.', fenced('sh', 'skills/pdf/a.py')],
    ['Run it (for example, `skills/pdf/a.py`).', '**Source:** `~/.claude/skills/pdf/a.py`'],
    [fenced('sh', 'cd /Users/ana/work/some-repo'), fenced('sh', 'cd /Users/ana/work/taxes')],
    [
      'Run `~/.claude/skills/pdf/a.py`.\n=== README.md\nClone this to ~/.claude/skills.',
      `Run \`~/.claude/skills/pdf/a.py\`.\n=== README.md\nClone this to ~/.claude/skills.\n${manifest()}`,
    ],
    ['The shell splits `cd /Users/ana/Tax Papers`.', 'Run `cd /Users/ana/taxes`.'],
  ],
  (body) => `${withBody(body)}=== skills/pdf/a.py\n=== skills/pdf/tests/a.py\n`,
);

tellsApart(
  'rewritten-body',
  [
    [fenced('sql', 'SELECT * FROM forms WHERE id = $1'), fenced('sh', 'local form="$1"')],
    ['| Index | `WHERE id = $1` |', '| Free | $0 |'],
    ['| Lunch | $8/day |', '| Lunch | $5/day |'],
  ],
  inPlugin,
);

test('cases that name their skill without the ending "-skill" are info', () => {
  const cases = (name: string) =>
    `${skill('skills/pdf-skill')}=== skills/pdf-skill/evals/evals.json\n{ "skill_name": "${name}", "evals": [{ "id": 1, "prompt": "Fill it" }] }\n`;
  expect(findingsIn(cases('pdf'))).toMatchObject([{ rule: 'unknown-case-skill', severity: 'info' }]);
  expect(seriousIn(cases('docx'))).toEqual(['unknown-case-skill']);
});

tellsApart(
  'flattened-symlink',
  [['AGENTS.md', 'a.md']],
  (target) => `${withBody('Read CLAUDE.md.')}=== skills/pdf/${target}\nNotes.\n=== skills/pdf/CLAUDE.md\n${target}`,
);

tellsApart(
  'hidden-triggers',
  [
    ['trigger: fill-form', 'trigger: a tax return'],
    ['triggers:\n  Saved: { action: check }', 'triggers:\n  keywords: [tax return]'],
  ],
  (line) => withHeader(`description: Fills in PDF forms.\n${line}`),
);

tellsApart('misspelled-key', [['user_invocable: true', 'user_invocable: false']], (line) =>
  withHeader(`description: Fills in PDF forms.\n${line}`),
);

test('a hint in brackets is info where the target hosts take it, and an error where one does not', () => {
  const hinted = (folder: string) => findingsIn(skillWith(folder, 'argument-hint: [file]'));
  expect(hinted('.claude/skills/pdf')).toMatchObject([{ severity: 'info', fixes: [{ isSafe: true }] }]);
  expect(hinted('.github/skills/pdf')).toMatchObject([{ severity: 'error', rule: 'retyped-value' }]);
});

tellsApart(
  'missing-case-input',
  [
    ['outputs/a.md outputs/b.md', 'evals/files/a.md evals/files/b.md'],
    ['PLAN.md NOTES.md', 'PLAN.md SKILL.md'],
  ],
  (paths) => {
    const evals = paths.split(' ').map((path, id) => ({ id, prompt: `Fill in ${path}`, files: [path] }));
    return `${withBody('Go.')}=== skills/pdf/evals/evals.json\n${JSON.stringify({ skill_name: 'pdf', evals })}\n`;
  },
);

describe('a skill that nobody installs', () => {
  const broken = (folder: string) => withBody('[It](gone.md)', folder);
  const plugin = (folder: string) => manifest({}, folder) + broken(`${folder}/skills/pdf`);
  const listed = (folder: string) => marketplace([{ name: 'tools', source: `./${folder}` }]) + plugin(folder);

  tellsApart('missing-reference', [
    [broken('skills/archived/pdf'), broken('.codex/skills/archived/pdf')],
    [plugin('archive/tools'), listed('archive/tools')],
    [plugin('templates/plugin-template'), listed('templates/plugin-template')],
    [broken('eval/fixtures-of-maps/pdf'), broken('skills/fixtures-of-maps/pdf')],
    [broken('pdf-workspace/skill-snapshot'), broken('pdf-workspace/pdf')],
  ]);

  test('keeps its findings as info when it was put away, but for a secret', () => {
    const key = `${'ghp'}_${'r8Kq2ZvT5nWb7YcM1xLd9HsF3gPj6UeA0oNi'}`;
    expect(findingsIn(withBody(`[It](gone.md) ${key}`, 'archive/pdf'))).toMatchObject([
      { rule: 'missing-reference', severity: 'info' },
      { rule: 'exposed-credential', severity: 'warning' },
    ]);
  });
});

describe('what a log tells of the past', () => {
  const logged = (line: string): [string, string] => [`- **2026-08-05:** ${line}`, `- **First:** ${line}`];
  const withScript = (body: string) => `${inPlugin(body)}=== skills/pdf/a.py\n`;
  tellsApart('unportable-path', [logged('Run `~/.claude/skills/pdf/a.py`.')], withScript);
  tellsApart('unreplaced-placeholder', [logged('Run `$CLAUDE_PLUGIN_ROOT/skills/pdf/a.py`.')], withScript);
  tellsApart('unknown-plugin-skill', [logged('Run `/tools:review`.')], inPlugin);
  tellsApart(
    'missing-reference',
    [['## Changelog\n\nSee `references/a.md`.', '## Changelog\n\nNone.\n\n## Steps\n\nSee `references/a.md`.']],
    withBody,
  );
});

tellsApart(
  'missing-reference',
  [['Changelog', 'Credits']],
  (title) => `${withBody(`## ${title}\n\nRead \`references/sources.md\`.`)}=== skills/pdf/references/a.txt\n`,
);

describe('a skill with several ways to its files', () => {
  const withScript = (body: string) => `${inPlugin(body)}=== skills/pdf/a.py\n`;
  const run = (path: string) => fenced('sh', `python ${path}/skills/pdf/a.py`);
  const search = "Failing that, run `find ~/.claude/plugins -path '*/pdf/a.py'`.";
  tellsApart(
    'unportable-path',
    [
      [`## OpenCode only\n\n${run('~/.config/opencode')}`, `## OpenCode only\n\n${run('~/.claude')}`],
      ['- Codex → `~/.codex/skills/pdf/a.py`', '- Script → `~/.codex/skills/pdf/a.py`'],
      ['On Codex, run `~/.codex/skills/pdf/a.py`.', 'To ask Codex, run `~/.codex/skills/pdf/a.py`.'],
      [`${run('.')}\n${search}`, run('.')],
      ['Start it, for example `python skills/pdf/a.py`.', 'Start it: `python skills/pdf/a.py`.'],
      [fenced('sh', 'pwd # Output: /Users/ana/work\ncd /Users/ana/work'), fenced('sh', 'pwd\ncd /Users/ana/work')],
    ],
    withScript,
  );
  tellsApart(
    'unreplaced-placeholder',
    [[`${run('$CLAUDE_PLUGIN_ROOT')}\n${search}`, run('$CLAUDE_PLUGIN_ROOT')]],
    withScript,
  );
  tellsApart(
    'unset-variable',
    [
      ['Take the "Base directory for this skill". Run `python $SKILL_DIR/a.py`.', 'Run `python $SKILL_DIR/a.py`.'],
      [fenced('sh', '[ -f "$SKILL_DIR/manifest.json" ]'), fenced('sh', '[ -f "$SKILL_DIR/a.py" ]')],
    ],
    withScript,
  );
});

describe('a path that is only shown', () => {
  const closed = `${fenced('sh', 'make')}\n\nSee [the rules](CONTRIBUTING.md).\n`;
  const lesson = (line: string) =>
    `=== skills/pdf/SKILL.md\n---\nname: pdf\ndescription: Helps to create new skills.\n---\n${line}\n`;
  tellsApart('missing-reference', [
    [lesson('Run `check <skill-root>/a.yaml`.'), lesson('Run `check ${CLAUDE_SKILL_DIR}/a.yaml`.')],
    [withBody('Read `${CLAUDE_SKILL_DIR}/X/name.sh`.'), withBody('Read `${CLAUDE_SKILL_DIR}/x/rename.sh`.')],
    [withBody('## Assets\n\n- `assets/a.png`, `assets/a.svg`'), withBody('## Assets\n\n- `assets/a.png`, the logo')],
    [inPage(`\`\`\`\n${closed}\`\`\`\n\nDone.`), inPage(`${closed}\`\`\`\nmake\n\`\`\``)],
    [lesson('Name a script as `${CLAUDE_SKILL_DIR}/helper.js`.'), lesson('Run `${CLAUDE_SKILL_DIR}/helper.js`.')],
    [withBody('Run `${CLAUDE_SKILL_DIR}/script.py`.'), withBody('Run `${CLAUDE_SKILL_DIR}/script/fill.py`.')],
  ]);
  tellsApart(
    'missing-anchor',
    [['_steps.md', 'steps.md']],
    (name) => `${withBody('Go.')}=== skills/pdf/${name}\nApply [the style](#style).\n`,
  );
});

tellsApart('invisible-character', [['\u200b\u200c\u200d\u2060', '\u200b\u200c\u200b\u200c']], (run) =>
  withBody(`Strip zero-width characters with \`[${run}]\`.`),
);

tellsApart('missing-anchor', [['[Go](#first_steps)\n\n<first_steps>\nGo.', '[Go](#first_steps)\n\nGo.']], inPage);

tellsApart('missing-reference', [['- [ ] Samples in references/a.md', '- [ ] Read references/a.md']], withBody);

describe('a command that leans on its surroundings', () => {
  const withScript = (body: string) => `${withBody(body)}=== skills/pdf/a.py\n#!/usr/bin/env python3\n`;
  const fromTop = (path: string) => `From the repo root, run \`python ${path}/pdf/a.py\`.`;
  tellsApart('unportable-path', [[fromTop('skills'), fromTop('.claude/skills')]], withScript);
  tellsApart(
    'script-not-executable',
    [['Run `python3 ./a.py`. See `./a.py --help`.', 'Run `./a.py`. See `./a.py --help`.']],
    withScript,
  );
});

test.each([
  ['beside it', 'skills/pdf', 'skills/deploy'],
  ['in another group', 'skills/office/pdf', 'skills/ops/deploy'],
  ['in another plugin', 'plugins/office/skills/pdf', 'plugins/ops/skills/deploy'],
])('the file of a named skill %s is found without a walk of the project', (_, own, other) => {
  const errorsWith = (file: string) => {
    const body = 'This goes with `deploy`.\n\nRead `references/commands.md` first.';
    const { library } = openFixture(`${skill(own, body)}${skill(other)}=== ${other}/references/${file}\n`);
    const found = localFindings(library, `${TOP}/${own}/SKILL.md`);
    expect(library.memo.isReady(foundUnder.query, TOP)).toBe(false);
    return found.filter(({ severity }) => severity !== 'info').map(({ rule }) => rule);
  };
  expect([errorsWith('commands.md'), errorsWith('other.md')]).toEqual([[], ['missing-reference']]);
});
