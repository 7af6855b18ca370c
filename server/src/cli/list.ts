import type { Command } from 'commander';

export function addListCommand(_program: Command): void {}
