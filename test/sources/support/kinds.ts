// Every kind of source, set up with two scopes of one store: `a` and `b`.
import { join } from 'node:path';
import {
  commit,
  filesOf,
  type Project,
  replaceFiles,
  type Sample,
  skillText,
  tarOf,
  writeFiles,
  zipOf,
} from './project.js';
import { DATABASES, type Servers } from './servers.js';
import { createTables, fillTables } from './tables.js';
import { serveFiles, serveGit, serveNacos } from './web.js';

type Scope = 'a' | 'b';

interface Store {
  /** Makes `skills` all that the scope holds, and gives the scope's entry for skillglass.yaml. */
  fill(scope: Scope, skills: Sample[]): unknown;
}

export interface Kind {
  title: string;
  isSynced?: boolean;
  isWritable?: boolean;
  /** Its skills come with the machine, so the project's `check` leaves them out. */
  isUnchecked?: boolean;
  holds?: 'one file' | 'text';
  setUp(project: Project, servers: Servers): Store | Promise<Store>;
}

function inFolders(
  folderOf: (project: Project, scope: Scope) => string,
  entryOf: (scope: Scope) => object,
): Kind['setUp'] {
  return (project) => ({
    fill(scope, skills) {
      replaceFiles(folderOf(project, scope), filesOf(skills));
      return entryOf(scope);
    },
  });
}

/** Both scopes in one tree, each in a folder of its name. */
function inOneTree(write: (files: ReturnType<typeof filesOf>) => void, entryOf: (scope: Scope) => object): Store {
  const held = { a: {}, b: {} };
  return {
    fill(scope, skills) {
      held[scope] = filesOf(skills, `${scope}/`);
      write({ ...held.a, ...held.b });
      return entryOf(scope);
    },
  };
}

const archive = (name: string, pack: typeof zipOf): Kind => ({
  title: `url of ${name}`,
  isSynced: true,
  async setUp(_, { certificate }) {
    const { origin, files } = await serveFiles(certificate);
    return inOneTree(
      (tree) => files.set(`/${name}`, pack(tree)),
      (path) => ({ url: `${origin}/${name}`, path }),
    );
  },
});

export const kinds: Kind[] = [
  {
    title: 'folder',
    isWritable: true,
    setUp: inFolders(
      ({ folder }, scope) => join(folder, 'kept', scope),
      (scope) => ({ folder: `./kept/${scope}` }),
    ),
  },
  {
    title: 'home',
    isUnchecked: true,
    setUp: inFolders(
      ({ home }, scope) => join(home, scope === 'a' ? '.claude/skills' : '.gemini/skills'),
      (scope) => ({ home: scope === 'a' ? 'claude-code' : 'gemini-cli' }),
    ),
  },
  {
    title: 'workspace',
    isWritable: true,
    setUp: inFolders(
      ({ folder }, user) => join(folder, 'workspace', user, 'skills'),
      (user) => ({ workspace: 'workspace', user }),
    ),
  },
  {
    title: 'classpath folder',
    isWritable: true,
    setUp: inFolders(
      ({ folder }, scope) => join(folder, 'resources', scope),
      (prefix) => ({ classpath: 'resources', prefix }),
    ),
  },
  {
    title: 'classpath JAR',
    isSynced: true,
    setUp: ({ folder }) =>
      inOneTree(
        (tree) => writeFiles(folder, { 'app.jar': zipOf({ ...tree, 'Main.class': '' }) }),
        (prefix) => ({ classpath: 'app.jar', prefix }),
      ),
  },
  {
    title: 'inline',
    holds: 'text',
    setUp: () => ({
      fill: (_, skills) => ({ inline: skills.map(({ body, ...skill }) => ({ ...skill, instructions: body })) }),
    }),
  },
  {
    title: 'git over https, by ref',
    isSynced: true,
    async setUp({ top }, { certificate }) {
      const { origin } = await serveGit(certificate, top);
      return {
        fill(ref, skills) {
          commit(join(top, 'team'), filesOf(skills, 'skills/'), ref);
          return { git: `${origin}/team`, ref };
        },
      };
    },
  },
  {
    title: 'local git, by path',
    isSynced: true,
    setUp: ({ top }) =>
      inOneTree(
        (tree) => commit(join(top, 'team'), tree),
        (path) => ({ git: `file://${top}/team`, path }),
      ),
  },
  {
    title: 'github',
    isSynced: true,
    async setUp({ top, home }, { certificate }) {
      const { origin } = await serveGit(certificate, top);
      writeFiles(home, { '.gitconfig': `[url "${origin}/"]\ninsteadOf = https://github.com/\n` });
      return inOneTree(
        (tree) => commit(join(top, 'acme/skills.git'), tree),
        (path) => ({ github: 'acme/skills', path }),
      );
    },
  },
  {
    title: 'url of SKILL.md',
    isSynced: true,
    holds: 'one file',
    async setUp(_, { certificate }) {
      const { origin, files } = await serveFiles(certificate);
      return {
        fill(scope, [skill]) {
          files.set(`/${scope}/SKILL.md`, skillText(skill));
          return { url: `${origin}/${scope}/SKILL.md` };
        },
      };
    },
  },
  archive('skills.zip', zipOf),
  archive('skills.tar.gz', tarOf),
  ...DATABASES.flatMap((kind): Kind[] => [
    {
      title: `${kind} with namespaces`,
      isSynced: true,
      isWritable: true,
      async setUp({ access }, servers) {
        const database = await servers[kind].create();
        await createTables(servers[kind], database, { hasNamespace: true });
        Object.assign(access, { SKILLGLASS_SOURCE_A: database.url, SKILLGLASS_SOURCE_B: database.url });
        return {
          async fill(scope, skills) {
            // Letter case alone tells these two apart.
            const namespace = scope === 'a' ? 'payments' : 'Payments';
            await fillTables(database, skills, { namespace });
            return { [kind]: { namespace } };
          },
        };
      },
    },
    {
      title: `${kind} without namespaces`,
      isSynced: true,
      isWritable: true,
      async setUp({ access }, servers) {
        const database = await servers[kind].create();
        const schemaOf = (scope: string) => `${database.url.split('/').at(-1)}_${scope}`;
        for (const scope of ['a', 'b']) await createTables(servers[kind], database, { schema: `${schemaOf(scope)}.` });
        Object.assign(access, { SKILLGLASS_SOURCE_A: database.url, SKILLGLASS_SOURCE_B: database.url });
        return {
          async fill(scope, skills) {
            await fillTables(database, skills, { schema: `${schemaOf(scope)}.` });
            return { [kind]: { [kind === 'mysql' ? 'database' : 'schema']: schemaOf(scope) } };
          },
        };
      },
    },
  ]),
  {
    title: 'nacos',
    isSynced: true,
    async setUp({ access }) {
      const { url, namespaces } = await serveNacos();
      Object.assign(access, { SKILLGLASS_SOURCE_A: url, SKILLGLASS_SOURCE_B: url });
      return {
        fill(namespaceId, skills) {
          namespaces.set(namespaceId, skills);
          return { nacos: { namespaceId } };
        },
      };
    },
  },
];
