import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import type { ToolCall } from '../../../server/src/core/hosts/host.js';
import { installGeminiCli } from '../../support/assistants.js';
import { tempFolder } from '../../support/fixture.js';
import { runIsolatedScript } from '../../support/isolation.js';
import { compareWithRealHost } from '../harness/compare.js';
import { comparePlacement } from './placement.js';
import { availableSkillsIn, between, converse, expectSameView, expectToolsAmong, viewOf, write } from './session.js';

async function run(cwd: string, home: string, calls: ToolCall[] = []) {
  const settings = {
    security: { auth: { selectedType: 'gemini-api-key' } },
    privacy: { usageStatisticsEnabled: false },
  };
  write(join(home, '.gemini/settings.json'), JSON.stringify(settings));
  const env = { GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: 'MODEL_URL', GEMINI_CLI_TRUST_WORKSPACE: 'true' };
  // Without --yolo, a run with -p is not offered the tool.
  const args = ['-m', 'gemini-2.5-pro', '--yolo', '-p', 'hi'];
  const requests = await converse({ api: 'google', program: installGeminiCli(), args, env, calls }, { cwd, home });
  let catalog = between(
    requests[0].systemInstruction.parts[0].text,
    '# Available Agent Skills',
    '\n</available_skills>',
  );
  for (const [location, { entry }] of availableSkillsIn(catalog)) {
    if (location.includes('/builtin/')) catalog = catalog.replace(`${entry}\n`, '');
  }
  const responses = requests
    .at(-1)
    .contents.at(-1)
    .parts.map((part: any) => part.functionResponse?.response);
  return {
    catalog,
    tools: requests[0].tools[0].functionDeclarations.map((tool: any) => ({
      ...tool,
      parameters: tool.parametersJsonSchema,
    })),
    calls: calls.map((call, index) => ({ ...call, text: responses[index].output ?? responses[index].error })),
  };
}

compareWithRealHost({
  host: 'gemini-cli',
  async observe(inputs, scratch) {
    const folders = inputs.map(({ folderName }, index) => join(scratch, String(index), folderName));
    for (const [index, input] of inputs.entries()) input.writeTo(folders[index]);
    const request = { program: installGeminiCli(), roots: folders.map((folder) => dirname(folder)) };
    const observed = await runIsolatedScript(new URL('./gemini-core.mjs', import.meta.url), request);
    return inputs.map((input, index) => ({
      input,
      folder: folders[index],
      real: { outcome: observed[index] ? 'loaded' : 'skipped', ...observed[index] },
    }));
  },
});

comparePlacement('gemini-cli', async (project, home) => (await run(project, home)).catalog);

test('gemini-cli shows a set and answers calls as a real session does', async () => {
  const project = tempFolder();
  const folders = Object.entries({ a: 'mail', b: 'Mail', c: 'big', d: 'wide' }).map(([folderName, name]) => {
    const folder = join(project, '.gemini/skills', folderName);
    const text = `---\nname: ${name}\ndescription: Sorts <é> in ${folderName}.\n---\nBody of ${folderName}.\n`;
    write(join(folder, 'SKILL.md'), name === 'wide' ? Buffer.from(`\ufeff${text}`, 'utf16le') : text);
    return folder;
  });
  write(join(folders[0], 'notes.md'), 'One.\nTwo.\n');
  write(join(folders[2], 'dist/a.js'), '');
  for (let index = 0; index < 210; index++) write(join(folders[2], `part-${index % 3}/${index}/a.md`), '');
  const calls = [
    ...['mail', 'Mail', 'big', 'wide', 'unheard-of'].map((name) => ({ name: 'activate_skill', input: { name } })),
    { name: 'read_file', input: { file_path: join(folders[0], 'notes.md') } },
  ];
  const real = await run(project, tempFolder(), calls);
  const view = viewOf('gemini-cli', folders, project);
  expectSameView(view, { catalog: real.catalog, calls: real.calls });
  const { name } = real.tools.find((tool: any) => tool.name === 'activate_skill').parameters.properties;
  expect(name.enum.splice(0, 2)).toEqual(['skill-creator', 'antigravity-support']);
  expectToolsAmong(view, real.tools, 'activate_skill');
});
