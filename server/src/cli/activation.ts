import type { Command } from 'commander';
import { addImproveCommands } from './improve.js';
import { addTestCommand } from './test.js';
import { addTryCommand } from './try.js';

export function addActivationCommands(program: Command): void {
  addTryCommand(program);
  addTestCommand(program);
  addImproveCommands(program);
}
