import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { runCli } from '../../support/cli.js';

const EXAMPLES = fileURLToPath(new URL('../../../examples', import.meta.url));

test('the examples hold the mistakes that they say, and no others', async () => {
  const { stdout } = await runCli(EXAMPLES, ['check', '--format', 'json']);
  expect(JSON.parse(stdout).diagnostics.map(({ file, rule }: any) => `${file} ${rule}`)).toEqual([]);
});
