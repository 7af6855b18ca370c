import type { Command } from 'commander';

export function addShippingCommands(_program: Command): void {}
