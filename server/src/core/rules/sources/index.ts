import type { Rule } from '../rule.js';

export const sourceRules: readonly Rule[] = [];
