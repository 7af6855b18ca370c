import type { Command } from 'commander';

export function addNewCommands(_program: Command): void {}
