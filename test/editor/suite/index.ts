// The extension host calls `run`, on the desktop and in code-server alike.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import Mocha from 'mocha';
import * as vscode from 'vscode';

/** Mocha's own reporters write to stdout, which only the desktop passes on. */
function report(runner: Mocha.Runner): void {
  runner.on('suite', ({ title }) => title && console.log(title));
  runner.on('pass', ({ title, duration }) => console.log(`  ok    ${title} (${duration} ms)`));
  runner.on('retry', ({ title }, error) => console.log(`  RETRY ${title}\n${error.stack ?? error}`));
  runner.on('pending', ({ title }) => console.log(`  SKIP  ${title}`));
  runner.on('fail', ({ title }, error) => console.log(`  FAIL  ${title}\n${error.stack ?? error}`));
}

export async function run(): Promise<void> {
  await vscode.extensions.getExtension('skillglass.skillglass')!.activate();
  const mocha = new Mocha({ ui: 'tdd', timeout: 180_000, grep: process.env.SKILLGLASS_GREP, reporter: report as any });
  // Clicks and keys can be lost to a redraw in a real editor. A second try is printed with the first one's error.
  mocha.retries(1);
  for (const name of readdirSync(__dirname).sort()) if (name.endsWith('.test.js')) mocha.addFile(join(__dirname, name));
  const { passes, failures } = await new Promise<Mocha.Stats>((resolve) => {
    const runner = mocha.run(() => resolve(runner.stats!));
  });
  console.log(`${passes} passed, ${failures} failed`);
  if (failures > 0 || passes === 0) throw new Error('The editor tests failed.');
}
