import { downloadAndUnzipVSCode } from '@vscode/test-electron';

/** Downloads VS Code once and returns its program. Undefined where code-server has to stand in for it. */
export async function findDesktop() {
  const chosen = process.env.SKILLGLASS_EDITOR;
  const hasScreen = process.platform !== 'linux' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
  if (chosen === 'code-server' || (!chosen && !hasScreen)) return undefined;
  try {
    return await downloadAndUnzipVSCode();
  } catch (error) {
    if (chosen) throw error;
    console.error(`VS Code could not be downloaded (${error}), so code-server is used.`);
    return undefined;
  }
}
