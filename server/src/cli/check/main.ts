import { createProgram, runProgram } from '../program.js';
import { addCheckCommand } from './command.js';

export { help } from './helper.js';

export function main(): Promise<void> {
  return runProgram(addCheckCommand(createProgram()));
}
