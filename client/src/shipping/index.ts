import type { Context } from '../context.js';

export function registerShipping(_context: Context): void {}
