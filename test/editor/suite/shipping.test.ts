import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import * as vscode from 'vscode';
import { closeEditors, eventually, rulesIn, skillText, useFolder, workbench } from './support.js';

const FLOW = `id: letters
tasks:
  - id: agent
    tools:
      - type: io.kestra.plugin.ai.tool.Skill
        skills:
          - { name: ship_french, description: Translates., content: Be brief. }
`;

suite('shipping', () => {
  const { uri, open, write } = useFolder('shipping', {
    // Makes this folder the project, so that exports land in it.
    'skillglass.yaml': '{}\n',
    'skills/ship-pdf/SKILL.md': skillText('ship-pdf', undefined, 'Fill {{ slot }} in.'),
    'flow.yaml': FLOW,
  });
  const target = () => ({ kind: 'skill', path: uri('skills/ship-pdf/SKILL.md').fsPath, name: 'ship-pdf' });
  const read = (path: string) => readFileSync(uri(path).fsPath, 'utf8');
  teardown(closeEditors);

  async function answerInput(title: string, text: string) {
    const { page } = await workbench();
    await page.locator('.quick-input-title', { hasText: title }).waitFor();
    const input = page.locator('.quick-input-widget input').first();
    await eventually(async () => assert.notEqual(await input.inputValue(), ''));
    await input.fill(text);
    await input.press('Enter');
  }

  test("export copies a skill to the host's folder, and asks before replacing it", async () => {
    const editor = await workbench();
    const exportIt = async () => {
      const done = vscode.commands.executeCommand('skillglass.export', target());
      await editor.pick('Claude Code');
      return { done };
    };
    await (await exportIt()).done;
    assert.equal(read('.claude/skills/ship-pdf/SKILL.md'), read('skills/ship-pdf/SKILL.md'));

    write('.claude/skills/ship-pdf/mine.txt', 'mine');
    for (const [button, isKept] of [
      ['Cancel', true],
      ['Replace', false],
    ] as const) {
      const { done } = await exportIt();
      await editor.page.locator('.monaco-dialog-box').getByRole('button', { name: button }).click();
      await done;
      assert.equal(existsSync(uri('.claude/skills/ship-pdf/mine.txt').fsPath), isKept);
    }
  });

  test('export to Kestra opens the YAML', async () => {
    const done = vscode.commands.executeCommand('skillglass.export', target());
    await (await workbench()).pick('Kestra');
    await done;
    assert.match(vscode.window.activeTextEditor!.document.getText(), /Fill \{% raw %\}\{\{ slot \}\}/);
  });

  test('pack writes the archive where the user says', async () => {
    const done = vscode.commands.executeCommand('skillglass.pack', target());
    await answerInput('Pack for Upload', uri('ship-pdf.skill').fsPath);
    await done;
    assert.match(read('ship-pdf.skill'), /^PK[\s\S]*ship-pdf\/SKILL\.md/);
  });

  test('a flow is checked in place, and its skills are imported', async () => {
    await open('flow.yaml');
    await eventually(() => assert.deepEqual(rulesIn(uri('flow.yaml')), ['unseen-descriptions']));
    const done = vscode.commands.executeCommand('skillglass.importFlow');
    await answerInput('Import Skills', 'shipping/imported');
    await done;
    assert.equal(
      read('imported/ship-french/SKILL.md'),
      '---\nname: ship-french\ndescription: Translates.\n---\nBe brief.',
    );
  });
});
