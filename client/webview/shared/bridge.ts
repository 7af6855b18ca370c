// The page's side of a webview. The extension's side is client/src/page.ts.
import './base.css';

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): object | undefined;
  setState(state: object): void;
};

const editor = acquireVsCodeApi();

/** Calls `render` with each state that the extension shows, and returns the way to send it a message. */
export function connect<State, Message>(render: (state: State) => void): (message: Message) => void {
  window.addEventListener('message', ({ data }: MessageEvent<{ state: State }>) => render(data.state));
  editor.postMessage('ready');
  return (message) => editor.postMessage({ message });
}

/** A page's own settings, such as its open tab. They outlast the page being unloaded while it is hidden. */
export function remembered<Settings extends object>(defaults: Settings, onChange: () => void) {
  const settings = {
    value: { ...defaults, ...editor.getState() } as Settings,
    update(change: Partial<Settings>): void {
      settings.value = { ...settings.value, ...change };
      editor.setState(settings.value);
      onChange();
    },
  };
  return settings;
}
