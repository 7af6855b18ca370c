import type { Command } from 'commander';

export function addActivationCommands(_program: Command): void {}
