import type { Context } from '../context.js';

export function registerSources(_context: Context): void {}
