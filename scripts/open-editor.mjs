// `npm start`: opens an editor with the extension on examples/, or on the folder given after `--`.
import { readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import spawn from 'cross-spawn';
import which from 'which';
import { startCodeServer } from './code-server.mjs';
import { findDesktop } from './desktop.mjs';

const root = resolve(fileURLToPath(import.meta.url), '../..');
const given = process.argv[2];
const folder = given ? resolve(process.env.INIT_CWD ?? '.', given) : join(root, 'examples');
const profile = join(root, '.vscode-test', 'profile');

function run(program, args) {
  const { status, error } = spawn.sync(program, args, { cwd: root, stdio: 'inherit' });
  if (status !== 0) throw error ?? new Error(`${program} ${args.join(' ')} failed.`);
}

async function openEditor() {
  const own = process.env.SKILLGLASS_EDITOR ? null : which.sync('code', { nothrow: true });
  const desktop = own ?? (await findDesktop());
  if (desktop) {
    run('npm', ['run', '--silent', 'build']);
    const apart = [`--user-data-dir=${join(profile, 'data')}`, `--extensions-dir=${join(profile, 'extensions')}`];
    run(desktop, [`--extensionDevelopmentPath=${root}`, ...(own ? [] : apart), folder]);
    return;
  }
  run('npm', ['run', '--silent', 'package']);
  const { name, version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  // The version is the same from one build to the next, and the last build must not be kept for it.
  rmSync(join(profile, 'extensions'), { recursive: true, force: true });
  const { url } = await startCodeServer({ profile, vsix: join(root, `${name}-${version}.vsix`) });
  console.log(`\nOpen ${url}?folder=${encodeURIComponent(folder)}`);
  console.log('Only this machine can reach it, and it asks for no password. Ctrl+C stops it.');
}

try {
  await openEditor();
} catch (error) {
  console.error(`No editor could be opened: ${error.message}`);
  process.exit(1);
}
