import { expect, test } from 'vitest';
import { CancellationTokenSource } from 'vscode-languageserver-protocol';
import { writeFixture } from '../../support/fixture.js';
import { startServer } from '../../support/lsp.js';
import { activate } from '../../support/scripted-model.js';
import { cases, SKILLS, serve } from './support.js';

test('the server sends nothing without trust, or when a large run is declined', async () => {
  const folder = writeFixture(SKILLS + cases('pdf', ['a', true], ['b', true], ['c', true]));
  const [server, model] = await Promise.all([startServer(folder), serve(() => activate('pdf'))]);
  const choice = { id: 'openai:m', baseUrl: model.url };
  const settings = { runs: 100, concurrency: 1, timeoutSeconds: 50 };
  const job = {
    job: '1',
    settings,
    selection: { folder, selectors: ['pdf'] },
    model: choice,
    models: [choice],
    hosts: [],
    request: 'a',
  };
  for (const method of ['try', 'runCases', 'tune', 'generateCases']) {
    await expect(server.request(`skillglass/${method}`, { ...job, isTrusted: false })).rejects.toThrow(
      'trusted workspace',
    );
  }

  const estimates: any[] = [];
  server.connection.onRequest('skillglass/confirmRun', (estimate: any) => estimates.push(estimate) === 0);
  expect(await server.request('skillglass/runCases', { ...job, isTrusted: true })).toBeNull();
  expect(estimates).toMatchObject([{ calls: 301 }]);
  expect(model.asked).toEqual([]);
});

test("cancelling a run cancels the request for the editor's model", async () => {
  const folder = writeFixture(SKILLS);
  const { connection } = await startServer(folder);
  const run = new CancellationTokenSource();
  const heard = new Promise((resolve) => {
    connection.onRequest('skillglass/editorChat', (_: unknown, token: any) => {
      token.onCancellationRequested(resolve);
      run.cancel();
      return new Promise(() => {});
    });
  });
  const job = { job: '1', isTrusted: true, settings: { timeoutSeconds: 600 }, selection: { folder, selectors: [] } };
  const result = await connection.sendRequest(
    'skillglass/try',
    { ...job, model: { id: 'vscode:a/b' }, request: 'a' },
    run.token,
  );
  expect(result).toMatchObject({ error: 'Cancelled.', takesFollowUps: false });
  await heard;
});
