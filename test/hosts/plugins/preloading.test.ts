// What a subagent of Claude Code starts with, of the names in its `skills`.
import { expect, test } from 'vitest';
import { disk } from '../../../server/src/workspace/disk.js';
import { Workspace } from '../../../server/src/workspace/workspace.js';
import { installClaudeCode } from '../../support/assistants.js';
import { findingsOf, MACHINE, tempFolder, writeFixture } from '../../support/fixture.js';
import { subagent } from '../../unit/plugins/fixtures.js';
import { converse } from '../assistants/session.js';

const MANUAL = 'disable-model-invocation: true\n';
const PARTS = [
  ['pdf', 'skills/pdf/SKILL.md', ''],
  ['sign', 'skills/sign/SKILL.md', MANUAL],
  ['mail', 'commands/mail.md', ''],
  ['post', 'commands/post.md', MANUAL],
];

test('we warn of exactly the skills and commands that a subagent does not get', async () => {
  const names = [...PARTS.map(([name]) => name), 'gone'];
  const top = writeFixture(
    subagent('.claude/agents/clerk', `skills: [${names.join(', ')}]`) +
      PARTS.map(
        ([name, file, keys]) =>
          `=== .claude/${file}\n---\nname: ${name}\ndescription: Sorts.\n${keys}---\nText of ${name}.\n`,
      ).join(''),
  );
  const requests = await converse(
    {
      api: 'anthropic',
      program: installClaudeCode(),
      args: ['--print', 'hi', '--allowedTools', 'Agent'],
      env: { ANTHROPIC_API_KEY: 'dummy', ANTHROPIC_BASE_URL: 'MODEL_URL' },
      calls: [{ name: 'Agent', input: { subagent_type: 'clerk', description: 'Sort', prompt: 'Go.' } }],
    },
    { home: tempFolder(), cwd: top },
  );
  const missed = names.filter((name) => !JSON.stringify(requests).includes(`Text of ${name}.`));
  const { library } = new Workspace({ disk, machine: MACHINE, openedFolders: [top] });
  const warned = findingsOf(library).filter(({ rule }) => rule === 'unavailable-skill');
  expect(missed).toEqual(['sign', 'post', 'gone']);
  expect(warned.map(({ message }) => /"(\w+)"/.exec(message)?.[1])).toEqual(missed);
});
