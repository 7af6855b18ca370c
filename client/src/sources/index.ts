import * as vscode from 'vscode';
import { addCommand, type Context } from '../context.js';
import { pickSource, setConnection } from './connections.js';
import { publish, registerDifferences, unpublish } from './publish.js';
import { sync } from './sync.js';
import { compareWithWorkspace, copyToWorkspace } from './workspace-copy.js';

export function registerSources(context: Context): void {
  const remoteSources = async () => (await context.listing()).sources.filter(({ isRemote }) => isRemote);
  addCommand(context, 'sync', async () => sync(context, await remoteSources()));
  addCommand(context, 'syncSource', async (argument: unknown) => {
    const source = await pickSource(context, argument, ({ isRemote }) => isRemote, 'remote');
    if (source) await sync(context, [source]);
  });
  for (const [name, run] of Object.entries({
    setConnection,
    publish,
    unpublish,
    compareWithWorkspace,
    copyToWorkspace,
  })) {
    addCommand(context, name, (argument: unknown) => run(context, argument));
  }

  const showSyncButton = () =>
    remoteSources().then(
      (sources) => vscode.commands.executeCommand('setContext', 'skillglass.hasRemoteSources', sources.length > 0),
      // The status item reports a server that has stopped.
      () => {},
    );
  context.extension.subscriptions.push(registerDifferences(), context.onDidChangeListing(showSyncButton));
  showSyncButton();
}
