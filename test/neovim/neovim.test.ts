import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { fromCondaForge } from '../../scripts/tools.mjs';
import { CLI } from '../support/cli.js';
import { skill, writeFixture } from '../support/fixture.js';

test('Neovim, set up as the manual says, gets diagnostics, a definition and a rename', async () => {
  const nvim = join(fromCondaForge('neovim', ['nvim=0.11']), 'bin', 'nvim');
  const manual = readFileSync(new URL('../../docs/other-editors.md', import.meta.url), 'utf8');
  const home = writeFixture(`
=== .config/nvim/init.lua
${/```lua\n(.*?)```/s.exec(manual)![1]}
=== bin/skillglass executable
#!/bin/sh
exec "${process.execPath}" "${CLI}" "$@"
`);
  const project = writeFixture(`
=== .git/HEAD
${skill('skills/pdf')}${skill('skills/docx').replace('name: docx', 'name: word')}=== skills/bundles/office.yaml
name: office
skills: [pdf]
`);
  const session = fileURLToPath(new URL('session.lua', import.meta.url));
  await promisify(execFile)(nvim, ['--headless', '-n', '-S', session], {
    cwd: project,
    env: { HOME: home, PATH: join(home, 'bin') + delimiter + process.env.PATH },
    timeout: 500_000,
  });

  const read = (path: string) => readFileSync(join(project, path), 'utf8');
  const report = JSON.parse(read('report.json'));
  expect(report.diagnostics).toContainEqual({ line: 2, code: 'name-folder-mismatch', source: 'skillglass' });
  expect(report.definition).toEqual({ file: 'skills/pdf/SKILL.md', line: 2, word: 'pdf' });
  expect(read('skills/bundles/office.yaml')).toContain('skills: [forms]');
  expect(read('skills/forms/SKILL.md')).toContain('name: forms');
  expect(existsSync(join(project, 'skills/pdf'))).toBe(false);
});
