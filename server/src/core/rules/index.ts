import { caseRules } from './cases/index.js';
import { flowRules } from './flows/index.js';
import { projectRules } from './project/index.js';
import type { Rule } from './rule.js';
import { skillRules } from './skills/index.js';
import { sourceRules } from './sources/index.js';

export const rules: readonly Rule[] = [...skillRules, ...caseRules, ...flowRules, ...sourceRules, ...projectRules];
