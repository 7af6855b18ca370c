import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { ToolCall } from '../../../server/src/core/hosts/host.js';
import { installCodex } from '../../support/assistants.js';
import { unpackedCorpus } from '../../support/corpus.js';
import { tempFolder } from '../../support/fixture.js';
import { runIsolated, runIsolatedScript } from '../../support/isolation.js';
import { compareWithRealHost } from '../harness/compare.js';
import { corpusInputs, inBatches } from '../harness/inputs.js';
import { comparePlacement } from './placement.js';
import { converse, expectSameView, expectToolsAmong, inProjects, viewOf, write } from './session.js';

const DESCRIBED = { omit_skill_descriptions: false, bundled_skills: false };

/** The model is one that gets the shell tool itself and its guidance with the catalog. */
async function run(
  cwd: string,
  options: Record<string, unknown>,
  { calls = [] as ToolCall[], prompt = 'hi', home = undefined as string | undefined } = {},
) {
  const settings = [
    'model="gpt-5.5"',
    'model_provider="scripted"',
    'model_providers.scripted={name="scripted",base_url="MODEL_URL",wire_api="responses"}',
    'analytics.enabled=false',
    ...(options.omit_skill_descriptions === false ? ['features.omit_skill_descriptions=false'] : []),
    ...(options.bundled_skills === false ? ['skills.bundled.enabled=false'] : []),
    ...(options.models ? [`model_catalog_json=${JSON.stringify(options.models)}`] : []),
    ...(options.context_window ? [`model_context_window=${options.context_window}`] : []),
  ];
  const args = ['exec', '--skip-git-repo-check', ...settings.flatMap((setting) => ['-c', setting]), prompt];
  const requests = await converse({ api: 'openai', program: installCodex(), args, calls }, { cwd, home });
  const texts: string[] = requests[0].input.flatMap(({ content = [] }: any) => content.map(({ text }: any) => text));
  const outputs = new Map(requests.at(-1).input.map((item: any) => [item.call_id, item.output]));
  const withoutIdAndTime = (output: any) => output.replace(/^Chunk ID: .*\nWall time: .*\n/, '');
  return {
    texts,
    catalog: texts.find((text) => text.startsWith('<skills_instructions>')) ?? '',
    tools: requests[0].tools,
    calls: calls.map((call, index) => ({ ...call, text: withoutIdAndTime(outputs.get(`call_${index}`)) })),
  };
}

function copySettings(label: string, folder: string): void {
  const source = join(unpackedCorpus(), label, 'agents/openai.yaml');
  if (existsSync(source)) write(join(folder, 'agents/openai.yaml'), readFileSync(source));
}

/** Codex's own records of its models, with a context so large that no batch meets the catalog's budget. */
async function writeBoundlessModels(folder: string): Promise<string> {
  const { models } = JSON.parse((await runIsolated(installCodex(), ['debug', 'models', '--bundled'])).stdout);
  const boundless = models.map((model: object) => ({ ...model, context_window: 1e8, max_context_window: 1e8 }));
  write(join(folder, 'models.json'), JSON.stringify({ models: boundless }));
  return join(folder, 'models.json');
}

compareWithRealHost({
  host: 'codex',
  options: DESCRIBED,
  async observe(inputs, scratch) {
    const models = await writeBoundlessModels(scratch);
    return inProjects(inputs, { scratch, root: '.agents/skills', size: 500 }, async (skills, project) => {
      for (const { input, folder } of skills) {
        write(join(folder, 'SKILL.md'), input.content);
        if (input.group === 'corpus') copySettings(input.label, folder);
      }
      const listed = await runIsolatedScript(
        new URL('./codex-list.mjs', import.meta.url),
        { program: installCodex() },
        { cwd: project },
      );
      const loaded = new Map<string, any>(listed.skills.map((skill: any) => [skill.path, skill]));
      const prompt = skills.map(({ folder }) => `[$skill](${folder}/SKILL.md)`).join(' ');
      const real = await run(project, { ...DESCRIBED, models }, { prompt });
      const lines = real.catalog.split('\n');
      return skills.map(({ input, folder }) => {
        const skill = loaded.get(`${folder}/SKILL.md`);
        if (!skill) return { input, folder, real: { outcome: 'skipped' } };
        const entry = lines.find((line) => line.endsWith(`(file: r0/${input.folderName}/SKILL.md)`)) ?? '';
        const text =
          real.texts.find((one) => one.startsWith(`<skill>\n<name>${skill.name}</name>\n<path>${skill.path}<`)) ?? '';
        const { name, description } = skill;
        return {
          input,
          folder,
          real: { outcome: 'loaded', name, description, entry, invocation: { argumentText: '', text } },
        };
      });
    });
  },
});

comparePlacement('codex', async (project, home) => (await run(project, DESCRIBED, { home })).catalog);

test.each([
  { what: 'by default', skills: 30, options: {}, shown: 'never' },
  { what: 'with more names than fit', skills: 60, options: { context_window: 30_000 }, shown: 'dropped' },
  { what: 'with descriptions that fit', skills: 5, options: DESCRIBED, shown: 'whole' },
  { what: 'with descriptions to cut', skills: 100, options: DESCRIBED, shown: 'cut' },
  {
    what: 'beside its own skills',
    skills: 40,
    options: { omit_skill_descriptions: false, context_window: 128_000 },
    shown: 'cut',
  },
])('codex writes the same catalog as the real program $what', async ({ skills, options, shown }) => {
  const project = tempFolder();
  // As long as the home folder that our budget assumes.
  const home = mkdtempSync('/tmp/');
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const batch = inBatches(corpusInputs().filter((_, index) => index % 12 === 0))[0].slice(0, skills);
  const folders = batch.map(({ folderName }) => join(project, '.agents/skills', folderName));
  for (const [index, { content }] of batch.entries()) write(join(folders[index], 'SKILL.md'), content);
  const view = viewOf('codex', folders, project, options);
  expect(view.entries.map(({ description }) => description)).toContain(shown);
  const { catalog } = await run(project, options, { home });
  const isBundled = (line: string) => options.bundled_skills !== false && /^- `r0`|\(file: r0\//.test(line);
  expectSameView(view, {
    catalog: catalog
      .split('\n')
      .filter((line) => !isBundled(line))
      .join('\n'),
  });
});

test('codex obeys agents/openai.yaml and answers shell reads as the real program does', async () => {
  const project = tempFolder();
  const off = 'policy:\n  allow_implicit_invocation: false\n';
  const settings = [
    ...[
      off,
      off.replaceAll('\n', '\r\n'),
      `\ufeff${off}`,
      off.replace('false', 'true'),
      off.replace('false', '"false"'),
      off.replace('false', 'no'),
      '',
    ],
    ...[
      'interface: Mail\n',
      'interface:\n  display_name: [a]\n',
      'interface:\n  brand_color: red\n',
      'other: [1]\n',
      'a: b: c\n',
      'dependencies:\n  tools: none\n',
    ].map((more) => off + more),
  ];
  const folders = settings.map((text, index) => {
    const folder = join(project, '.agents/skills', `s${index}`);
    write(join(folder, 'SKILL.md'), `---\nname: s${index}\ndescription: Sorts mail.\n---\nOne.\nTwo é.\n`);
    write(join(folder, 'agents/openai.yaml'), text);
    return folder;
  });
  write(join(folders[0], 'long.md'), Array.from({ length: 6000 }, (_, index) => `Line ${index}.\n`).join(''));
  const file = `${folders[0]}/SKILL.md`;
  const commands = [
    `cat ${file}`,
    `sed -n '2,5p' "${file}"`,
    `head -n 2 ${file}`,
    `tail -2 ${file}`,
    `cd ${folders[0]} && ls agents; cat SKILL.md`,
    `cat ${folders[0]}/long.md`,
  ];
  const calls = commands.map((cmd) => ({ name: 'exec_command', input: { cmd, login: false } }));
  const real = await run(project, DESCRIBED, { calls });
  const view = viewOf('codex', folders, project, DESCRIBED);
  expectSameView(view, { catalog: real.catalog, calls: real.calls });
  expectToolsAmong(view, real.tools);
});
