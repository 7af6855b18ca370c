// The command line as its users get it, outside the checkout. The Git cases install the last commit.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { skill, tempFolder, writeFixture } from '../support/fixture.js';

const PROJECT = `=== package.json\n{ "private": true }\n${skill('skills/pdf', 'Read [the fields](fields.md).')}`;
const npm = (cwd: string, ...args: string[]) =>
  execFileSync('npm', [...args, '--loglevel=error'], { cwd, stdio: 'pipe' });

function expectWorkingCommand(project: string) {
  const run = (...args: string[]) =>
    spawnSync(join(project, 'node_modules/.bin/skillglass'), args, { cwd: project, encoding: 'utf8' });
  expect(run('check')).toMatchObject({ status: 1, stdout: expect.stringContaining('[missing-reference]') });
  // These load other bundles, and the templates.
  expect(run('preview', 'pdf')).toMatchObject({ status: 0, stdout: expect.stringContaining('<available_skills>') });
  expect(run('new', 'review', '--template', 'code-review')).toMatchObject({ status: 0 });
  expect(existsSync(join(project, 'skills/review/SKILL.md'))).toBe(true);
  expect(existsSync(join(project, 'node_modules/skillglass/docs/rules/missing-reference.md'))).toBe(true);
  expect(readdirSync(join(project, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['skillglass']);
}

test('it installs from npm pack', () => {
  const [project, packed] = [writeFixture(PROJECT), tempFolder()];
  npm('.', 'pack', '--pack-destination', packed);
  npm(project, 'install', join(packed, readdirSync(packed)[0]));
  expectWorkingCommand(project);
});

test('it installs from a Git address, and builds itself', () => {
  const project = writeFixture(PROJECT);
  const commit = execFileSync('git', ['rev-parse', 'HEAD'], { encoding: 'utf8' }).trim();
  npm(project, 'install', '--save-dev', `git+${pathToFileURL(resolve('.'))}#${commit}`);
  expectWorkingCommand(project);
});
