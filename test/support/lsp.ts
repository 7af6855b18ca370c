import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import {
  createMessageConnection,
  type Diagnostic,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-languageserver-protocol/node';
import { URI } from 'vscode-uri';
import { CLI } from './cli.js';

const FULL_CLIENT = {
  workspace: {
    workspaceFolders: true,
    didChangeWatchedFiles: { dynamicRegistration: true },
    workspaceEdit: { documentChanges: true, resourceOperations: ['create', 'rename', 'delete'] },
  },
  textDocument: { completion: { completionItem: { snippetSupport: true } } },
};

/** The built server over stdio, as another editor would run it. Paths are relative to the first folder. */
export async function startServer(folders: string | string[], { capabilities = FULL_CLIENT as object, env = {} } = {}) {
  const [top] = [folders].flat();
  const server = spawn(process.execPath, [CLI, 'lsp', '--stdio'], {
    env: { PATH: process.env.PATH, HOME: join(top, '.no-home'), ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  onTestFinished(() => {
    connection.dispose();
    server.kill();
  });
  const uri = (path: string) => URI.file(join(top, path)).toString();
  const diagnostics = new Map<string, Diagnostic[]>();
  connection.onNotification('textDocument/publishDiagnostics', (params: any) => {
    diagnostics.set(relative(top, fileURLToPath(params.uri)), params.diagnostics);
  });
  connection.onRequest('client/registerCapability', () => null);
  connection.listen();
  const workspaceFolders = [folders].flat().map((folder) => ({ uri: URI.file(folder).toString(), name: folder }));
  await connection.sendRequest('initialize', { processId: process.pid, rootUri: null, capabilities, workspaceFolders });
  await connection.sendNotification('initialized', {});

  let version = 0;
  return {
    connection,
    uri,
    diagnostics,
    /** Every current diagnostic as `path:line rule`, for use with `expect.poll`. */
    problems: () =>
      [...diagnostics]
        .flatMap(([path, list]) => list.map(({ range, code }) => `${path}:${range.start.line + 1} ${code}`))
        .sort(),
    request: (method: string, params?: object): Promise<any> =>
      params ? connection.sendRequest(method, params) : connection.sendRequest(method),
    open: (path: string, text = readFileSync(join(top, path), 'utf8')) =>
      connection.sendNotification('textDocument/didOpen', {
        textDocument: { uri: uri(path), languageId: 'skill', version: ++version, text },
      }),
    edit: (path: string, text: string) =>
      connection.sendNotification('textDocument/didChange', {
        textDocument: { uri: uri(path), version: ++version },
        contentChanges: [{ text }],
      }),
    close: (path: string) => connection.sendNotification('textDocument/didClose', { textDocument: { uri: uri(path) } }),
    /** Reports changes on the disk, as the editor's watcher would. */
    watched: (changes: Record<string, 'created' | 'changed' | 'deleted'>) =>
      connection.sendNotification('workspace/didChangeWatchedFiles', {
        changes: Object.entries(changes).map(([path, type]) => ({
          uri: uri(path),
          type: { created: 1, changed: 2, deleted: 3 }[type],
        })),
      }),
  };
}
