import * as vscode from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';
import type { Listing } from '../../server/src/core/views/listing.js';
import { FilesChanged, ListingChanged, ListingRequest } from '../../server/src/protocol/library.js';
import { registerActivation } from './activation/index.js';
import type { Context } from './context.js';
import { registerShipping } from './shipping/index.js';
import { registerSources } from './sources/index.js';

export async function activate(extension: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel('Skillglass', { log: true });
  const server = { module: extension.asAbsolutePath('dist/server.js'), transport: TransportKind.ipc };
  // By pattern, because a SKILL.md has the language `skill` in some versions of VS Code and `markdown` in others.
  const patterns = ['**/*.{md,MD,markdown,yaml,yml}', '**/evals/**/*.json', '**/*_queries.json', '**/.gitignore'];
  const documentSelector = patterns.map((pattern) => ({ scheme: 'file', pattern }));
  const client = new LanguageClient('skillglass', 'Skillglass', server, { documentSelector, outputChannel: log });
  const listingChanged = new vscode.EventEmitter<void>();
  const filesChanged = new vscode.EventEmitter<void>();
  let listing: Promise<Listing> | undefined;
  client.onNotification(ListingChanged, () => {
    listing = undefined;
    listingChanged.fire();
  });
  client.onNotification(FilesChanged, () => filesChanged.fire());
  extension.subscriptions.push(log, client, listingChanged, filesChanged);
  await client.start();

  const context: Context = {
    extension,
    client,
    log,
    listing() {
      listing ??= client.sendRequest(ListingRequest).catch((error) => {
        listing = undefined;
        throw error;
      });
      return listing;
    },
    onDidChangeListing: listingChanged.event,
    onDidChangeFiles: filesChanged.event,
  };
  registerActivation(context);
  registerSources(context);
  registerShipping(context);
}
