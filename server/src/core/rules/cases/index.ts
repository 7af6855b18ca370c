import type { Rule } from '../rule.js';
import { contradictoryCases } from './contradictory-cases.js';
import { invalidCases } from './invalid-cases.js';
import { unreadableCaseResource } from './unreadable-case-resource.js';

export const caseRules: readonly Rule[] = [invalidCases, contradictoryCases, unreadableCaseResource];
