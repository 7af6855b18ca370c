import type { Rule } from '../rule.js';

export const caseRules: readonly Rule[] = [];
