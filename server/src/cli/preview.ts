import type { Command } from 'commander';

export function addPreviewCommands(_program: Command): void {}
