import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { zipSync } from 'fflate';
import * as vscode from 'vscode';
import { closeEditors, eventually, rulesIn, skillText, useFolder, workbench } from './support.js';

/** Without typing, which a pick that follows at once would receive. */
async function choose(label: string): Promise<void> {
  const { page } = await workbench();
  await page.locator('.quick-input-list .monaco-list-row:visible', { hasText: label }).first().click();
}

suite('Sources', () => {
  const remote = skillText('remote-pdf', undefined, 'Their steps.');
  const folder = useFolder('sources', { 'skills/local-forms/SKILL.md': skillText('local-forms') });
  const config = folder.uri('skillglass.yaml');
  const text = (path: string) => readFileSync(folder.uri(path).fsPath, 'utf8');
  const source = (name: string) => ({ kind: 'source', path: config.path, name });
  const run = (command: string, argument: unknown) => vscode.commands.executeCommand(`skillglass.${command}`, argument);
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url ?? '');
    if (!request.url?.includes('name=remote-pdf')) response.writeHead(404).end();
    else response.end(zipSync({ 'remote-pdf/SKILL.md': Buffer.from(remote) }));
  });
  let origin: string;
  let cached: vscode.Uri;

  suiteSetup(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const sources = [
      'registry: { nacos: { skills: [remote-pdf] } }',
      `repository: { git: "${origin}/${Date.now()}.git" }`,
      'outbox: { folder: outbox }',
    ];
    folder.write('skillglass.yaml', `sources:\n  ${sources.join('\n  ')}\n`);
    await eventually(() => assert.deepEqual(rulesIn(config), ['unsynced-source', 'unsynced-source']));
  });
  suiteTeardown(async () => {
    server.close();
    await vscode.commands.executeCommand('notifications.clearAll');
  });

  test('an address from the file is contacted only after approval', async () => {
    const { page } = await workbench();
    for (const answer of ['Cancel', 'Approve and Sync']) {
      assert.deepEqual(requests, []);
      const syncing = run('syncSource', source('repository'));
      await page.locator('.quick-input-list', { hasText: origin }).waitFor();
      await choose(answer);
      await syncing;
    }
    assert.match(requests[0], /info\/refs/);
    await page.locator('.notification-list-item', { hasText: 'Could not sync "repository"' }).waitFor();
  });

  test('a sync asks for the connection once, and its skills open read-only', async () => {
    const bench = await workbench();
    const syncing = run('syncSource', source('registry'));
    await bench.page.locator('.quick-input-widget input[type=password]').fill(origin);
    await bench.page.keyboard.press('Enter');
    await syncing;
    await run('syncSource', source('registry'));
    await eventually(() => assert.deepEqual(rulesIn(config), ['unsynced-source']));

    await closeEditors();
    await vscode.commands.executeCommand('skillglass.skills.focus');
    const row = bench.treeRow('registry');
    // The row can be expanded only once the tree has caught up with the sync.
    await eventually(async () => {
      if ((await row.getAttribute('aria-expanded')) === 'false') await row.locator('.monaco-tl-twistie').click();
      await bench.treeRow('remote-pdf').click({ timeout: 3000 });
    });
    const editor = await eventually(() => vscode.window.activeTextEditor ?? assert.fail('No editor is open'));
    cached = editor.document.uri;
    await vscode.commands.executeCommand('workbench.action.focusActiveEditorGroup');
    await bench.page.keyboard.type('x');
    await bench.page.locator('.monaco-editor-overlaymessage', { hasText: 'read-only' }).waitFor();
    assert.equal(editor.document.getText(), remote);
  });

  test('a remote skill is copied to the workspace, and compared with its copy', async () => {
    const bench = await workbench();
    const skill = { kind: 'skill', path: cached.path, name: 'remote-pdf' };
    await run('copyToWorkspace', skill);
    assert.equal(text('skills/remote-pdf/SKILL.md'), remote);
    const editor = await folder.open('skills/remote-pdf/SKILL.md');
    await editor.edit((edit) => edit.insert(new vscode.Position(4, 0), 'Our steps. '));
    await editor.document.save();
    await run('compareWithWorkspace', skill);
    await bench.page.locator('.monaco-diff-editor .line-insert').first().waitFor({ state: 'attached' });
  });

  test('publishing shows the difference, and writes only when confirmed', async () => {
    const bench = await workbench();
    const skill = { kind: 'skill', path: folder.uri('skills/local-forms/SKILL.md').path, name: 'local-forms' };
    folder.write('outbox/local-forms/SKILL.md', skillText('local-forms', undefined, 'Old steps.'));
    for (const answer of ['Cancel', 'Overwrite 1 skill']) {
      assert.match(text('outbox/local-forms/SKILL.md'), /Old steps/);
      const publishing = run('publish', skill);
      await choose('outbox');
      await bench.page.getByPlaceholder('Make these changes to outbox?').waitFor();
      assert.match(vscode.window.activeTextEditor?.document.getText() ?? '', /^-Old steps\.$/m);
      await choose(answer);
      await publishing;
    }
    assert.equal(text('outbox/local-forms/SKILL.md'), skillText('local-forms'));

    const removing = run('unpublish', { ...skill, path: folder.uri('outbox/local-forms/SKILL.md').path });
    await choose('Remove 1 skill');
    await removing;
    assert.equal(existsSync(folder.uri('outbox/local-forms').fsPath), false);
  });
});
