// AgentScope's own Java repositories read what we publish, and we read what they save.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { fromMaven } from '../../scripts/tools.mjs';
import { splitSkill } from '../../server/src/core/documents/skill-writer.js';
import { PASSWORD } from './support/databases.js';
import { asBytes, commit, EVERY_BYTE, filesOf, Project, sample, writeFiles, zipOf } from './support/project.js';
import { DATABASES, type Servers } from './support/servers.js';
import { serveGit, serveNacos } from './support/web.js';

/** A class path with AgentScope's MySQL and PostgreSQL repositories. */
const SQL_REPOSITORIES = process.env.SKILLGLASS_AGENTSCOPE_SQL;

const RESOURCES = { 'references/guide.md': 'Größe 🙂\r\n', 'assets/all.bin': EVERY_BYTE };
const fieldsOf = (name: string) => ({
  name,
  description: 'Use when: "asked" 🙂',
  license: 'MIT',
  metadata: { version: '1.10' },
});
const skillFiles = (name: string, prefix = '') => ({
  ...filesOf([sample(name, '', RESOURCES)], prefix),
  [`${prefix}${name}/SKILL.md`]: `---\nname: ${name}\ndescription: 'Use when: "asked" 🙂'\nlicense: MIT\nmetadata:\n  version: "1.10"\n---\n\n# Steps\n\nDo it.\n`,
});

async function runJava(project: Project, jobs: object[], classPath: string[] = []) {
  const libraries = [
    fromMaven('agentscope-repositories', [
      'io.agentscope:agentscope-core:2.0.0',
      'com.alibaba.nacos:nacos-client:3.2.1',
      'org.eclipse.jgit:org.eclipse.jgit:7.5.0.202512021534-r',
      'org.postgresql:postgresql:42.7.15',
      'com.mysql:mysql-connector-j:9.6.0',
    ]),
    // Last, because only its Git repository is wanted.
    fromMaven('agentscope-git', ['io.agentscope:agentscope:1.0.9']),
  ];
  const [input, output] = [join(project.top, 'jobs.json'), join(project.top, 'results.json')];
  writeFiles(project.top, { 'jobs.json': JSON.stringify(jobs) });
  const settings = [`-Duser.home=${project.home}`, `-Djava.io.tmpdir=${project.top}`, '-XX:TieredStopAtLevel=1'];
  const args = [
    ...settings,
    '-cp',
    [...classPath, ...libraries].join(delimiter),
    join(import.meta.dirname, 'Repositories.java'),
    input,
    output,
  ];
  await promisify(execFile)('java', args, { env: { PATH: process.env.PATH, HOME: project.home, LC_ALL: 'C.UTF-8' } });
  return JSON.parse(readFileSync(output, 'utf8'));
}

function expectTheyRead(held: any, name: string) {
  expect(held[name].metadata).toEqual(fieldsOf(name));
  expect(held[name].content.trim()).toBe('# Steps\n\nDo it.');
  expect(held[name].resources).toEqual({ ...RESOURCES, 'assets/all.bin': `base64:${EVERY_BYTE.toString('base64')}` });
}

async function expectWeRead(project: Project, source: string, name: string, held: any) {
  const { 'SKILL.md': text, ...resources } = await project.filesIn(source, name);
  const { fields, body } = splitSkill(text.toString())!;
  expect([fields, body.trim(), resources]).toEqual([fieldsOf(name), '# Steps\n\nDo it.', asBytes(RESOURCES)]);
  const { catalog } = await project.json('preview', `${source}:${name}`, '--host', 'agentscope');
  expect(catalog).toContain(`<skill-id>${held[name].id}</skill-id>`);
}

export function describeAgentScope(servers: Servers) {
  describe('AgentScope', () => {
    test('agrees on folders both ways, and on a JAR and a Git branch; nacos-client accepts the stand-in', async () => {
      const project = new Project();
      const [jar, team, kept] = ['app.jar', 'acme/team.git', 'kept'].map((path) => join(project.top, path));
      writeFiles(project.folder, skillFiles('ours', 'skills/'));
      writeFiles(join(project.top, 'theirs'), skillFiles('theirs'));
      // Java finds a folder in a JAR only by an entry of its own.
      writeFiles(project.top, { 'app.jar': zipOf({ 'my/skills/': '', ...skillFiles('packed', 'my/skills/') }) });
      commit(team, skillFiles('pushed', 'skills/'), 'stable');
      const nacos = await serveNacos();
      nacos.namespaces.set('payments', [sample('pdf', 'nacos', { 'references/a.md': 'A.' })]);
      const remote = await serveGit(undefined, project.top);
      const address = `${remote.origin}/acme/team.git`;
      project.configure({
        sources: {
          kept: { folder: kept },
          jar: { classpath: jar, prefix: 'my/skills' },
          team: { git: address, ref: 'stable' },
        },
      });
      await project.succeed('publish', 'ours', '--to', 'kept');
      await project.succeed('sync', '--approve');

      const login = { username: 'tester', password: PASSWORD, namespace: 'payments', nacosAiTransportMode: 'http' };
      const [inFolder, inJar, inGit, inNacos] = await runJava(
        project,
        [
          { kind: 'folder', at: kept, save: join(project.top, 'theirs') },
          { kind: 'classpath', at: 'my/skills' },
          { kind: 'git', at: address, ref: 'stable' },
          { kind: 'nacos', serverAddr: new URL(nacos.origin).host, name: 'pdf', ...login },
        ],
        [jar],
      );
      expectTheyRead(inFolder, 'ours');
      await expectWeRead(project, 'kept', 'theirs', inFolder);
      expectTheyRead(inJar, 'packed');
      await expectWeRead(project, 'jar', 'packed', inJar);
      expectTheyRead(inGit, 'pushed');
      // The Git repository of 1.0.9 has a colon in its ids, where version 2 has a dash.
      await expectWeRead(project, 'team', 'pushed', { pushed: { id: inGit.pushed.id.replace('git:', 'git-') } });
      expect(inNacos.pdf).toMatchObject({
        metadata: { description: sample('pdf', 'nacos').description },
        resources: { 'references/a.md': 'A.' },
      });
    });

    test.for(DATABASES)('agrees on %s both ways', async (kind, { skip }) => {
      if (!SQL_REPOSITORIES) {
        const note = `NOT RUN: AgentScope's ${kind} repository was not compared. Set SKILLGLASS_AGENTSCOPE_SQL to a class path that has it.`;
        console.warn(note);
        return skip(note);
      }
      const project = new Project();
      const database = await servers[kind].create('agentscope');
      project.access.SKILLGLASS_SOURCE_LIVE = database.url;
      project.configure({ sources: { live: { [kind]: null } } });
      writeFiles(project.folder, skillFiles('ours', 'skills/'));
      writeFiles(join(project.top, 'theirs'), skillFiles('theirs'));
      const login = `user=tester&password=${encodeURIComponent(PASSWORD)}`;
      const job = {
        kind,
        at: `jdbc:${kind === 'mysql' ? kind : 'postgresql'}://127.0.0.1:${servers[kind].port}/agentscope?${login}`,
      };

      // First in tables of their making, then in tables of ours.
      await runJava(project, [job], [SQL_REPOSITORIES]);
      for (const _ of ['theirs', 'ours']) {
        await project.succeed('publish', 'skills/ours', '--to', 'live');
        const [held] = await runJava(project, [{ ...job, save: join(project.top, 'theirs') }], [SQL_REPOSITORIES]);
        expectTheyRead(held, 'ours');
        await project.succeed('sync');
        await expectWeRead(project, 'live', 'theirs', held);
        await database.query('DROP TABLE agentscope.agentscope_skill_resources, agentscope.agentscope_skills');
      }
    });
  });
}
