// The page's side of a webview. The extension's side is client/src/page.ts.
import './base.css';

declare function acquireVsCodeApi(): { postMessage(message: unknown): void };

const editor = acquireVsCodeApi();

/** Calls `render` with each state that the extension shows, and returns the way to send it a message. */
export function connect<State, Message>(render: (state: State) => void): (message: Message) => void {
  window.addEventListener('message', ({ data }: MessageEvent<{ state: State }>) => render(data.state));
  editor.postMessage('ready');
  return (message) => editor.postMessage({ message });
}
