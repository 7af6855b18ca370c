import type { Host } from '../host.js';

export const frameworks: readonly Host[] = [];
