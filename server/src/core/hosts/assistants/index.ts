import type { Host } from '../host.js';

export const assistants: readonly Host[] = [];
