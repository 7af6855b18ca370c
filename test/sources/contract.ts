// What every kind of source promises.
import { describe, expect, test } from 'vitest';
import { type Kind, kinds } from './support/kinds.js';
import {
  asBytes,
  EVERY_BYTE,
  filesOf,
  Project,
  readFiles,
  type Sample,
  sample,
  skillText,
  writeFiles,
} from './support/project.js';
import type { Servers } from './support/servers.js';

const AGENTS = {
  later: { host: 'strands-py', sources: ['a', 'b'] },
  earlier: { host: 'praisonai', sources: ['a', 'b'] },
};

const described = (...skills: Sample[]) =>
  Object.fromEntries(skills.map(({ name, description }) => [name, description]));

export function describeContract(servers: Servers) {
  async function open(kind: Kind) {
    const project = new Project(servers.certificate);
    const store = await kind.setUp(project, servers);
    const sources: Record<string, unknown> = {};
    const fill = async (scope: 'a' | 'b', ...skills: Sample[]) => {
      sources[scope] = await store.fill(scope, skills);
      project.configure({ sources, agents: AGENTS });
    };
    const sync = () => (kind.isSynced ? project.succeed('sync', '--approve') : undefined);
    return { project, fill, sync };
  }

  describe.each(kinds)('$title', (kind) => {
    const resources = { 'references/größe.md': 'Sizes.\r\n', ...(kind.holds ? {} : { 'assets/all.bin': EVERY_BYTE }) };
    const [ofA, ofB] = [sample('pdf', 'a', kind.holds === 'one file' ? {} : resources), sample('pdf', 'b')];
    const extra = kind.holds === 'one file' ? [] : [sample('extra', 'a')];

    test('keeps scopes apart, is read offline, merges by precedence and is checked', async () => {
      const { project, fill, sync } = await open(kind);
      await fill('a', ofA, ...extra);
      await fill('b', ofB);
      if (kind.isSynced)
        expect(await project.fail('preview', '--agent', 'later')).toContain('"a" has never been synced');
      await sync();
      expect(await project.descriptions()).toEqual({ a: described(ofA, ...extra), b: described(ofB) });
      if (kind.holds !== 'text')
        expect(await project.filesIn('a', 'pdf')).toEqual(asBytes({ 'SKILL.md': skillText(ofA), ...ofA.files }));
      for (const [agent, winner, loser] of [
        ['later', ofB, ofA],
        ['earlier', ofA, ofB],
      ] as const) {
        const { catalog } = await project.json('preview', '--agent', agent);
        expect(catalog).toContain(winner.description);
        expect(catalog).not.toContain(loser.description);
      }

      const broken = { ...sample('forms', 'a'), body: 'Read [the guide](references/gone.md).\n' };
      await fill('a', broken);
      await sync();
      expect(await project.descriptions()).toEqual({ a: described(broken), b: described(ofB) });
      const { diagnostics } = await project.json('check');
      expect(diagnostics.map(({ rule }: any) => rule)).toEqual(kind.isUnchecked ? [] : ['missing-reference']);
    });

    if (!kind.isWritable) {
      test('is refused for writing, by name', async () => {
        const { project, fill } = await open(kind);
        await fill('a', ofA);
        writeFiles(project.folder, filesOf([sample('new', 'us')], 'skills/'));
        expect(await project.fail('publish', 'skills/new', '--to', 'a', '--force')).toContain('"a" is read-only');
        expect(await project.fail('unpublish', 'pdf', '--from', 'a', '--force')).toContain('"a" is read-only');
      });
      return;
    }

    test('is written to inside its scope, and overwritten only by force', async () => {
      const { project, fill, sync } = await open(kind);
      await fill('a', ofA);
      await fill('b', ofB);
      await sync();
      const awkward = {
        'a.txt': 'base64:AAAA',
        'nul.txt': 'a\0b',
        'bom.txt': '\ufeffx',
        'empty.txt': '',
        "it's ?.txt": "'); DROP TABLE x; -- \\",
      };
      const [ours, added] = [sample('pdf', 'us', { ...awkward, 'assets/new.bin': EVERY_BYTE }), sample('forms', 'us')];
      writeFiles(project.folder, { ...filesOf([ours, added], 'skills/'), 'skills/pdf/.env': 'KEY=private' });

      const refused = await project.run('publish', 'skills', '--to', 'a');
      expect(refused).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('to overwrite "pdf" in "a", add --force'),
      });
      expect(refused.stdout).toContain(`-${ofA.body}  +${ours.body}`);
      expect(await project.fail('unpublish', 'pdf', '--from', 'a')).toContain('add --force');
      await sync();
      expect(await project.descriptions()).toEqual({ a: described(ofA), b: described(ofB) });

      await project.succeed('publish', 'skills', '--to', 'a', '--force');
      expect(await project.filesIn('a', 'pdf')).toEqual(asBytes({ 'SKILL.md': skillText(ours), ...ours.files }));
      expect(await project.succeed('publish', 'skills', '--to', 'a')).toContain('a is up to date');
      expect(await project.fail('unpublish', 'forms', '--from', 'b', '--force')).toContain('it has no skill "forms"');
      await project.succeed('unpublish', 'pdf', '--from', 'a', '--force');
      await sync();
      expect(await project.descriptions()).toEqual({ a: described(added), b: described(ofB) });
      expect(Object.values(readFiles(project.cache)).join()).not.toContain('hunter2');
    });
  });

  // Its skills are fixed, so its scopes are two filters.
  test('builtin keeps scopes apart, merges, and is refused for writing', async () => {
    const project = new Project();
    project.configure({ sources: { a: { builtin: ['code-review'] }, b: { builtin: true } }, agents: AGENTS });
    const { a, b } = await project.descriptions();
    expect([Object.keys(a), Object.keys(b)]).toEqual([
      ['code-review'],
      ['code-review', 'data-analysis', 'summarization'],
    ]);
    expect((await project.json('preview', '--agent', 'later')).skills.map(({ verdict }: any) => verdict)).toEqual([
      'loads',
      'loads',
      'loads',
    ]);
    expect(await project.fail('publish', 'b:summarization', '--to', 'a')).toContain('"a" is read-only');
  });
}
