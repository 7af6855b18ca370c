import type { Command } from 'commander';
import { checkFile } from '../core/rules/check.js';
import { subjectsUnder } from '../core/rules/subjects.js';
import { currentFolder, openLibrary, shownPath } from './common.js';
import { print } from './terminal.js';

export function addCheckCommand(program: Command): Command {
  program.command('check').action(() => {
    const library = openLibrary();
    for (const { file, range, severity, rule, message } of subjectsUnder(library, currentFolder).flatMap((path) =>
      checkFile(library, path),
    )) {
      print(`${shownPath(file)}:${range.start.line + 1} ${severity} ${rule}: ${message}`);
    }
  });
  return program;
}
