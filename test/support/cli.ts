import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

/** Runs the built command line. None of the caller's environment but PATH reaches it, so neither do their keys. */
export function runCli(cwd: string, args: string[], env: Record<string, string> = {}, cli = CLI) {
  return new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
    const options = { cwd, env: { PATH: process.env.PATH, HOME: `${cwd}/.no-home`, ...env }, maxBuffer: 1 << 28 };
    execFile(process.execPath, [cli, ...args], options, (error, stdout, stderr) => {
      resolve({ code: error ? Number(error.code ?? -1) : 0, stdout, stderr });
    });
  });
}
