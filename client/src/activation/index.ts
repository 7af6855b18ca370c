import type { Context } from '../context.js';

export function registerActivation(_context: Context): void {}
