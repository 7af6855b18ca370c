import { expect, test } from 'vitest';
import { checkFile, inFileOrder } from '../../../server/src/core/rules/check.js';
import { subjectsUnder } from '../../../server/src/core/rules/subjects.js';
import { Workspace } from '../../../server/src/workspace/workspace.js';
import { MACHINE, openFixture, skill, TOP } from '../../support/fixture.js';

test('a single pass that is trimmed after every file finds what the server does', () => {
  const project =
    openFixture(`${skill('skills/a', 'Read [b](b.md).')}${skill('skills/x/a')}${skill('.claude/skills/c', 'Pay $1 each.')}
=== skills/bundles/y.yaml
name: y
skills: [a, gone, "@y"]
`);
  const { library } = new Workspace({ disk: project.disk, machine: MACHINE, openedFolders: [TOP] });
  const found = subjectsUnder(library, TOP).flatMap((path) => {
    library.memo.trim();
    return checkFile(library, path);
  });
  expect(found.length).toBeGreaterThan(3);
  expect(found.sort(inFileOrder)).toEqual(project.findings());
});
