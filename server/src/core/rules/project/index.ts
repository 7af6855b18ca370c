import type { Rule } from '../rule.js';
import { invalidConfig } from './invalid-config.js';
import { unknownSuppression } from './unknown-suppression.js';

export const projectRules: readonly Rule[] = [invalidConfig, unknownSuppression];
