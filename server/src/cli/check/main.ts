import { createProgram, runProgram } from '../program.js';
import { addCheckCommand } from './command.js';

runProgram(addCheckCommand(createProgram()));
