import type { ClientCapabilities, ServerCapabilities } from 'vscode-languageserver';
import type { Session } from './session.js';

export function featureCapabilities(_client: ClientCapabilities): ServerCapabilities {
  return {};
}

export function registerFeatures(_session: Session): void {}
