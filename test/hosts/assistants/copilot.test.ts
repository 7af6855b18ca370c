// No Copilot chat can be run offline, so only the header parser is the real one.
import { join } from 'node:path';
import { fromNpm } from '../../../scripts/tools.mjs';
import { runIsolatedScript } from '../../support/isolation.js';
import { compareWithRealHost } from '../harness/compare.js';
import { write } from './session.js';

compareWithRealHost({
  host: 'copilot',
  async observe(inputs, scratch) {
    const installed = fromNpm('copilot-parser', ['@codingame/monaco-vscode-api@41.0.0']);
    const sources = join(installed, 'node_modules/@codingame/monaco-vscode-api/vscode/src/vs');
    const folders = inputs.map(({ folderName }, index) => join(scratch, String(index), folderName));
    const paths = folders.map((folder) => join(folder, 'SKILL.md'));
    for (const [index, { content }] of inputs.entries()) write(paths[index], content);
    const parsed = await runIsolatedScript(new URL('./copilot-parser.mjs', import.meta.url), { sources, paths });
    return inputs.map((input, index) => {
      // What the service does after parsing is known from reading its source.
      const description = parsed[index].description.replace(/<[^>]+>/g, '').slice(0, 1024);
      const entry = parsed[index].isDisabled || !description ? '' : undefined;
      return { input, folder: folders[index], real: { outcome: 'loaded', description, entry } };
    });
  },
});
