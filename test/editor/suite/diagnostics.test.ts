import assert from 'node:assert/strict';
import { eventually, ourDiagnostics, rulesIn, skillText, useFolder, workbench } from './support.js';

suite('Diagnostics', () => {
  const folder = useFolder('diagnostics', { 'skills/pdf/SKILL.md': skillText('pdf-tools') });
  const file = folder.uri('skills/pdf/SKILL.md');

  test('a file that was never opened is checked', async () => {
    await eventually(() => assert.deepEqual(rulesIn(file), ['name-folder-mismatch']));
  });

  test('a problem is underlined, and goes with an unsaved edit', async () => {
    const editor = await folder.open('skills/pdf/SKILL.md');
    const { page } = await workbench();
    await page.locator('.squiggly-error').first().waitFor({ state: 'attached' });
    const { range } = ourDiagnostics(file)[0];
    assert.equal(editor.document.getText(range), 'pdf-tools');
    await editor.edit((edit) => edit.replace(range, 'pdf'));
    await eventually(() => assert.deepEqual(rulesIn(file), []));
  });
});
