import type { Rule } from '../rule.js';

export const flowRules: readonly Rule[] = [];
