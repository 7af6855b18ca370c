#!/usr/bin/env node
import { addCheckCommand } from './check/command.js';
import { createProgram, runProgram } from './program.js';

// `check` runs on every commit and in every CI job, so it does not wait for the other commands' code.
if (process.argv[2] === 'check') runProgram(addCheckCommand(createProgram()));
else import('./commands.js').then(({ runAnyCommand }) => runAnyCommand());
