// VS Code in a browser, for machines that have no desktop editor. `npm start` and the editor tests both use it.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fromCondaForge } from './tools.mjs';

/**
 * Serves an editor on loopback that keeps everything under `profile`, with its extensions in `profile/extensions`.
 * @param {{ profile: string, vsix?: string, settings?: object, asksForTrust?: boolean, env?: object }} options
 * @returns {Promise<{ url: string, stop(): Promise<void> }>}
 */
export async function startCodeServer({ profile, vsix, settings = {}, asksForTrust = false, env = {} }) {
  const home = fromCondaForge('code-server', ['code-server=4.114']);
  // Not the `code-server` wrapper, which takes Node from the PATH and splits its arguments at spaces.
  const node = join(home, 'bin', 'node');
  const entry = join(home, 'share', 'code-server', 'out', 'node', 'entry.js');
  const common = [entry, '--user-data-dir', join(profile, 'data'), '--extensions-dir', join(profile, 'extensions')];
  const own = { EXTENSIONS_GALLERY: '{}', XDG_CONFIG_HOME: join(profile, 'xdg'), XDG_DATA_HOME: join(profile, 'xdg') };
  const options = { env: { ...process.env, ...own, ...env } };
  writeSettings(profile, settings);
  if (vsix) execFileSync(node, [...common, '--install-extension', vsix, '--force'], { ...options, stdio: 'pipe' });

  const flags = ['--auth', 'none', '--bind-addr', '127.0.0.1:0', '--disable-telemetry', '--disable-update-check'];
  if (!asksForTrust) flags.push('--disable-workspace-trust');
  // In a process group of its own, so that its extension hosts end with it.
  const server = spawn(node, [...common, ...flags], { ...options, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const ended = once(server, 'exit');
  const kill = () => server.exitCode === null && server.signalCode === null && process.kill(-server.pid, 'SIGKILL');
  process.once('exit', kill);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(130));

  const url = await new Promise((resolve, reject) => {
    let output = '';
    const read = (chunk) => {
      output = (output + chunk).slice(-4000);
      const address = /listening on (http:\/\/\S+\/)/.exec(output)?.[1];
      if (address) resolve(address);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    ended.then(() => reject(new Error(`code-server ended before it listened:\n${output}`)), reject);
  });
  return {
    url,
    async stop() {
      kill();
      await ended;
    },
  };
}

/** Desktop VS Code reads the same place when it is given `--user-data-dir profile/data`. */
export function writeSettings(profile, settings) {
  const quiet = {
    'workbench.startupEditor': 'none',
    'workbench.secondarySideBar.defaultVisibility': 'hidden',
    'workbench.tips.enabled': false,
    'workbench.welcomePage.walkthroughs.openOnInstall': false,
    'extensions.ignoreRecommendations': true,
    'git.openRepositoryInParentFolders': 'never',
    'json.schemaDownload.enable': false,
    'telemetry.telemetryLevel': 'off',
  };
  const file = join(profile, 'data', 'User', 'settings.json');
  // A profile that was used before holds the user's own choices.
  if (existsSync(file)) return;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify({ ...quiet, ...settings }, null, 2));
}
