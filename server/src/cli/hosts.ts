import type { Command } from 'commander';

export function addHostsCommand(_program: Command): void {}
