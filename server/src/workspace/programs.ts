import { dirname, isAbsolute } from 'node:path';
import which from 'which';

/** The full path of an installed program. On Windows the search starts in the current folder, someone else's repository. */
export function findProgram(command: string): string | undefined {
  const isInstalled = (path: string) => isAbsolute(path) && dirname(path) !== process.cwd();
  return which.sync(command, { all: true, nothrow: true })?.find(isInstalled);
}
