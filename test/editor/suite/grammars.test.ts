// Our injections, over the grammars of the editor that the suite runs in.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { createRegistry } from 'vscode-tmgrammar-test/dist/common/index.js';
import schema from '../../../schemas/skill.schema.json';

const SKILL = 'text.html.markdown.prompt';
const BODY = `Use $ARGUMENTS, $ARGUMENTS[1] and $0, but not \\$1, $1.50 or $HOME. Today is !\`date\`, wow!

\`\`\`sh
awk '{ print $2 }' \${CLAUDE_SKILL_DIR}/data.txt
\`\`\`
`;

suite('Grammars', () => {
  let registry: ReturnType<typeof createRegistry>;

  suiteSetup(() => {
    const grammars = vscode.extensions.all.flatMap(({ extensionPath, packageJSON }) =>
      (packageJSON.contributes?.grammars ?? []).map((one: any) => ({ ...one, path: join(extensionPath, one.path) })),
    );
    registry = createRegistry(grammars.filter(({ scopeName }) => /markdown|yaml|shell|skillglass/.test(scopeName)));
  });

  /** The pieces of `text` whose innermost scope matches. */
  async function marked(language: string, text: string, scope = /\.skill$/): Promise<string[]> {
    const grammar = (await registry.loadGrammar(language))!;
    let state: any = null;
    return text.split('\n').flatMap((line) => {
      const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
      state = ruleStack;
      return tokens
        .filter(({ scopes }) => scope.test(scopes.at(-1)!))
        .map(({ startIndex, endIndex }) => line.slice(startIndex, endIndex));
    });
  }

  test("the schema's keys are marked, at the top of the header only", async () => {
    const keys = Object.keys(schema.properties);
    const text = `---\n${keys.map((key) => `${key}: x`).join('\n')}\nnmae: x\nother:\n  name: x\n---\nname: x\n`;
    assert.deepEqual(await marked(SKILL, text), keys);
  });

  test('the value of a marked key is still read as YAML', async () => {
    const text = '---\nname: pdf\ndescription: >-\n  Use when: asked\n---\n';
    assert.match((await marked(SKILL, text, /^string\.unquoted/)).join(''), /^pdf\s*Use when: asked$/);
  });

  test('placeholders are marked, and prices and shell variables are not', async () => {
    const expected = ['description', '$ARGUMENTS', '$ARGUMENTS[1]', '$0', '!', '${CLAUDE_SKILL_DIR}'];
    assert.deepEqual(await marked(SKILL, `---\ndescription: Takes $ARGUMENTS.\n---\n${BODY}`), expected);
  });

  test('plain Markdown gets only what cannot mean anything else', async () => {
    const expected = ['$ARGUMENTS', '$ARGUMENTS[1]', '${CLAUDE_SKILL_DIR}'];
    assert.deepEqual(await marked('text.html.markdown', `---\ndescription: A post.\n---\n${BODY}`), expected);
  });

  test('bundle selectors are marked', async () => {
    const text = `skills: ["@first", pdf, "@types/node"]\nmembers:\n  - '@second' # too\ninstruction: "@someone said so"\n`;
    assert.deepEqual(await marked('source.yaml', text), ['@first', '@second']);
  });
});
