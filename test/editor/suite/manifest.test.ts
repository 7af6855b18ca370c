import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import manifest from '../../../package.json';

suite('Manifest', () => {
  test('every command that it declares exists', async () => {
    const registered = await vscode.commands.getCommands();
    const declared = manifest.contributes.commands.map(({ command }) => command);
    assert.deepEqual(
      declared.filter((command) => !registered.includes(command)),
      [],
    );
  });

  test('its menus, welcome texts and walkthrough use only declared commands', () => {
    const { commands, menus, viewsWelcome, walkthroughs } = manifest.contributes;
    const used = JSON.stringify([menus, viewsWelcome, walkthroughs]).matchAll(/command(?:":"|:)(skillglass\.\w+)/gi);
    const names = [...used].map(([, name]) => name);
    assert.notEqual(names.length, 0);
    assert.deepEqual(
      names.filter((name) => !commands.some(({ command }) => command === name)),
      [],
    );
  });
});
