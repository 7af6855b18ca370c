import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { runCli } from '../../support/cli.js';
import { checkDiagnostics } from '../../support/fixture.js';

const EXAMPLES = fileURLToPath(new URL('../../../examples', import.meta.url));

test('the examples hold the mistakes that they say, and no others', async () => {
  const { stdout } = await runCli(EXAMPLES, ['check', '--format', 'json']);
  const problems = JSON.parse(stdout).diagnostics.filter(({ severity }: any) => severity !== 'info');
  expect(problems.map(({ file, rule }: any) => `${file} ${rule}`)).toEqual([
    'mistakes/bundles/chicken.yaml bundle-cycle',
    'mistakes/bundles/egg.yaml bundle-cycle',
    'mistakes/bundles/egg.yaml unknown-member',
    'mistakes/skills/colon-in-description/SKILL.md invalid-yaml',
    'mistakes/skills/dashes-in-description/SKILL.md dashes-in-value',
    'mistakes/skills/missing-file/SKILL.md missing-reference',
    'mistakes/skills/misspelt-key/SKILL.md misspelled-key',
    'mistakes/skills/wrong-folder/SKILL.md name-folder-mismatch',
  ]);
});

test("the walkthrough's sample skill has no fault", () => {
  const [, sample] = /```markdown\n(.*?)```/s.exec(readFileSync('media/walkthrough/write.md', 'utf8'))!;
  checkDiagnostics(
    `=== skills/release-notes/SKILL.md\n${sample}=== skills/release-notes/references/style.md\n# Style\n`,
  );
});
