import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import schema from '../../../schemas/skill.schema.json';
import { useFolder } from './support.js';

const KEYS = Object.keys(schema.properties);
const BODY = `Use $ARGUMENTS, $ARGUMENTS[1] and $0, but not \\$1, $1.50 or $HOME. Today is !\`date\`, wow!

\`\`\`sh
awk '{ print $2 }' \${CLAUDE_SKILL_DIR}/data.txt
\`\`\`
`;

suite('Grammars', () => {
  const folder = useFolder('grammars', {
    'keys/SKILL.md': `---\n${KEYS.map((key) => `${key}: x`).join('\n')}\nnmae: x\nother:\n  name: x\n---\nname: x\n`,
    'body/SKILL.md': `---\nname: body\ndescription: Takes $ARGUMENTS.\n---\n${BODY}`,
    'notes.md': `---\ndescription: A post.\n---\n${BODY}`,
    'bundles/all.yaml': `name: all\nskills: ["@first", pdf, "@types/node"]\nmembers:\n  - '@second' # too\ninstruction: "@someone said so"\n`,
  });

  /** The pieces of the file that the editor's own tokenizer gives one of our scopes. */
  async function marked(path: string): Promise<string[]> {
    const tokens = await vscode.commands.executeCommand<{ c: string; t: string }[]>(
      '_workbench.captureSyntaxTokens',
      folder.uri(path),
    );
    return tokens.filter(({ t }) => t.endsWith('.skill')).map(({ c }) => c);
  }

  test("the schema's keys are marked, at the top of the header only", async () => {
    assert.deepEqual(await marked('keys/SKILL.md'), KEYS);
  });

  test('placeholders are marked, and prices and shell variables are not', async () => {
    const expected = ['name', 'description', '$ARGUMENTS', '$ARGUMENTS[1]', '$0', '!', '${CLAUDE_SKILL_DIR}'];
    assert.deepEqual(await marked('body/SKILL.md'), expected);
  });

  test('plain Markdown gets only what cannot mean anything else', async () => {
    assert.deepEqual(await marked('notes.md'), ['$ARGUMENTS', '$ARGUMENTS[1]', '${CLAUDE_SKILL_DIR}']);
  });

  test('bundle selectors are marked', async () => {
    assert.deepEqual(await marked('bundles/all.yaml'), ['@first', '@second']);
  });
});
