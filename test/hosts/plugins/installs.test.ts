import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { requireHost } from '../../../server/src/core/hosts/index.js';
import { offer } from '../../../server/src/core/index/offer.js';
import { select, selectorOf } from '../../../server/src/core/index/selection.js';
import { installedOn, isPluginNamed, pluginsDeclaredIn } from '../../../server/src/core/project/plugins.js';
import { disk } from '../../../server/src/workspace/disk.js';
import { Workspace } from '../../../server/src/workspace/workspace.js';
import { corpusWithPlugins } from '../../support/corpus.js';
import { MACHINE, skill, tempFolder, writeFixture } from '../../support/fixture.js';
import { writeLayouts } from './layouts.js';
import { type Market, marketAt, PROGRAMS } from './programs.js';

type HostId = keyof typeof PROGRAMS;

const MARKETPLACES: Record<HostId, string[]> = {
  'claude-code': ['.claude-plugin/marketplace.json'],
  codex: ['.agents/plugins/marketplace.json', '.claude-plugin/marketplace.json'],
  copilot: ['.github/plugin/marketplace.json', '.claude-plugin/marketplace.json'],
};

/** The start of its description tells a skill from a namesake. */
const line = (name: string, description: string) => `${name} | ${description.replace(/\s+/g, ' ').slice(0, 80).trim()}`;

/** Both sides' skills, with all the plugins installed together. */
async function compare(id: HostId, folder: string, markets: readonly Market[]) {
  const host = requireHost(id);
  const { library } = new Workspace({ disk, machine: MACHINE, openedFolders: markets.map(({ top }) => top) });
  const plugins = markets.flatMap(({ top, plugins: names }) =>
    names.flatMap((name) => pluginsDeclaredIn(library, top).find((plugin) => isPluginNamed(plugin, name)) ?? []),
  );
  const set = select(library, {
    folder,
    selectors: plugins.map(selectorOf),
    host: id,
    options: { context_window: 1e9 },
  });
  const { view, fates } = offer(library, set);
  const entries = view.entries.filter(
    ({ skill }) => skill.file.plugin && (id !== 'claude-code' || !skill.hiddenBecause),
  );
  const described = ({ skill, text }: (typeof entries)[number]) =>
    id === 'claude-code' ? text.slice(text.indexOf(': ') + 2) : skill.description;
  const ours = entries.map((entry) => line(entry.skill.name, described(entry)));

  const listed = new Set(entries.map(({ skill }) => skill.name));
  const commands = new Set(
    plugins.flatMap(({ key }) => [...(installedOn(library, host, key)?.commands?.keys() ?? [])]),
  );
  const real = (await PROGRAMS[id](markets))
    .filter(({ name }) => listed.has(name) || !commands.has(name))
    .map(({ name, description }) => line(name, description));
  const only = (these: string[], those: string[]) => these.filter((one) => !those.includes(one));
  expect({ onlyOurs: only(ours, real), onlyReal: only(real, ours), count: ours.length }).toEqual({
    onlyOurs: [],
    onlyReal: [],
    count: real.length,
  });
  const skipped = [...fates.values()].filter(({ verdict }) => verdict === 'skipped').length;
  console.log(`${id}: ${plugins.length} plugins, ${real.length} skills alike, ${skipped} more skipped`);
  return real.length;
}

/** Plugins of one name cannot be installed side by side. */
function withoutNamesakes(markets: readonly Market[]): Market[][] {
  const batches: Market[][] = [];
  for (const market of markets) {
    const free = batches.find((batch) =>
      batch.every(({ plugins }) => !plugins.some((name) => market.plugins.includes(name))),
    );
    free?.push(market) ?? batches.push([market]);
  }
  return batches;
}

/** Claude Code adds a marketplace with one of Anthropic's names from GitHub alone, so a copy gets another. */
function withFreeName(market: Market): Market {
  if (!market.name.startsWith('anthropic-')) return market;
  const top = tempFolder();
  cpSync(market.top, top, { recursive: true });
  const file = join(top, MARKETPLACES['claude-code'][0]);
  writeFileSync(file, readFileSync(file, 'utf8').replace(market.name, 'renamed'));
  return { ...market, top, name: 'renamed' };
}

const pluginIn = (folder: string, name: string) =>
  `=== ${folder}/.claude-plugin/plugin.json\n{ "name": "${name}" }\n${skill(`${folder}/skills/${name}-work`)}`;

const ODDITIES: { whole?: object; entry?: object; folder?: string }[] = [
  ...['a.b', 'a_b', 'A-b', 'a b', 'é', '-a'].map((name) => ({ whole: { name } })),
  ...['a+b@acme.io', 'a@acme', '1+bot[bot]@acme.io', 'é@acme.io', 'a..b@acme.io', ''].map((email) => ({
    whole: { owner: { name: 'Acme', email } },
  })),
  { entry: { author: { name: 'Acme', email: 'a@acme' } } },
  ...['./', '.', ''].map((pluginRoot) => ({ whole: { metadata: { pluginRoot } } })),
  ...['./kit/one/', './kit/one/.', './kit/./one', '././kit/one', './kit//one', './/kit/one', './kit\\one'].map(
    (source) => ({ entry: { source } }),
  ),
  { entry: { source: './kit/gone' } },
  ...['.', './', './.', '././'].map((source) => ({ entry: { source }, folder: '.' })),
];

describe.each(Object.keys(PROGRAMS) as HostId[])(
  '%s gets the same skills, under the same names, as the real program',
  (id) => {
    test("from the corpus's plugins", async () => {
      const corpus = corpusWithPlugins();
      const markets = readdirSync(corpus).flatMap((name) => marketAt(join(corpus, name), MARKETPLACES[id]) ?? []);
      let skills = 0;
      for (const batch of withoutNamesakes(markets.filter(({ plugins }) => plugins.length > 0).map(withFreeName)))
        skills += await compare(id, corpus, batch);
      expect(skills).toBeGreaterThan(300);
    });

    test('from a marketplace with a pluginRoot', async () => {
      const sources = { bare: 'bare', dotted: './dotted', whole: './plugins/whole', rooted: 'plugins/rooted' };
      const plugins = Object.entries(sources).map(([name, source]) => ({ name, source }));
      const marketplace = { name: 'acme', owner: { name: 'Acme' }, metadata: { pluginRoot: './plugins' }, plugins };
      const names = Object.keys(sources);
      const top = writeFixture(
        `=== .claude-plugin/marketplace.json\n${JSON.stringify(marketplace)}\n${names.map((name) => pluginIn(`plugins/${name}`, name)).join('')}`,
      );
      expect(await compare(id, top, [{ top, name: 'acme', plugins: names }])).toBeGreaterThan(0);
    });

    test('from marketplaces with odd names, addresses, roots and sources', async () => {
      const markets = ODDITIES.map(({ whole, entry, folder = 'kit/one' }, index) => {
        const plugin = `odd${index}`;
        const plugins = [{ name: plugin, source: './kit/one', ...entry }];
        const marketplace = { name: plugin, owner: { name: 'Acme' }, plugins, ...whole };
        const top = writeFixture(
          `=== .claude-plugin/marketplace.json\n${JSON.stringify(marketplace)}\n${pluginIn(folder, plugin)}`,
        );
        return { top, name: marketplace.name, plugins: [plugin] };
      });
      // Only a real install judges a marketplace, and of each batch Claude Code installs three.
      let skills = 0;
      for (let at = 0; at < markets.length; at += 3)
        skills += await compare(id, tempFolder(), markets.slice(at, at + 3));
      expect(skills).toBeGreaterThan(5);
    });

    test('from plugins with two skills of one name', async () => {
      const pairs = ['a a-b', 'a a-b/x', 'b a/x', 'a b/x', 'a/x a-b/x', 'B a', 'a a_b', 'a a.b'];
      const plugins = pairs.map((_, index) => ({ name: `p${index}`, source: `./p${index}` }));
      const files = plugins.flatMap(({ name }, index) => [
        `=== ${name}/.claude-plugin/plugin.json\n{ "name": "${name}" }\n`,
        ...pairs[index]
          .split(' ')
          .map(
            (at) => `=== ${name}/skills/${at}/SKILL.md\n---\nname: ${name}-work\ndescription: At ${at}.\n---\nDo it.\n`,
          ),
      ]);
      const marketplace = JSON.stringify({ name: 'acme', owner: { name: 'Acme' }, plugins });
      const top = writeFixture(`=== .claude-plugin/marketplace.json\n${marketplace}\n${files.join('')}`);
      const market = { top, name: 'acme', plugins: plugins.map(({ name }) => name) };
      expect(await compare(id, top, [market])).toBeGreaterThanOrEqual(pairs.length);
    });

    test.each(['one', 'two'])('from a marketplace that repeats a name, the second time for %s', async (second) => {
      const plugins = ['one', second].map((folder) => ({ name: 'tools', source: `./${folder}` }));
      const marketplace = JSON.stringify({ name: 'acme', owner: { name: 'Acme' }, plugins });
      const top = writeFixture(
        `=== .claude-plugin/marketplace.json\n${marketplace}\n${pluginIn('one', 'tools')}${pluginIn('two', 'tools')}${skill('two/skills/more')}`,
      );
      expect(await compare(id, top, [{ top, name: 'acme', plugins: ['tools'] }])).toBe(id === 'copilot' ? 0 : 1);
    });

    test('from a plugin that is one skill, inside a plugin that is not installed', async () => {
      const plugins = ['one', 'two'].map((name) => ({ name, source: `./skills/${name}` }));
      const top = writeFixture(
        `=== .claude-plugin/marketplace.json\n${JSON.stringify({ name: 'acme', owner: { name: 'Acme' }, plugins: plugins.map((entry) => ({ ...entry, description: 'Works.' })) })}\n=== .claude-plugin/plugin.json\n{ "name": "all" }\n${skill('skills/one')}${pluginIn('skills/two', 'two')}`,
      );
      expect(await compare(id, top, [{ top, name: 'acme', plugins: ['one', 'two'] }])).toBeGreaterThan(0);
    });

    test('from 200 generated layouts', async () => {
      const folder = tempFolder();
      const seed = process.env.SKILLGLASS_FUZZ ? Date.now() % 1e6 : 1;
      console.log(`seed ${seed}`);
      expect(await compare(id, folder, writeLayouts(folder, 200, seed))).toBeGreaterThan(150);
    });
  },
);
