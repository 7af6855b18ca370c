import type { Rule } from '../rule.js';

export const projectRules: readonly Rule[] = [];
