import type { Rule } from '../rule.js';
import { duplicateInFlow } from './duplicate-in-flow.js';
import { invalidFlow } from './invalid-flow.js';
import { invalidFlowSkill } from './invalid-flow-skill.js';
import { invalidTemplate } from './invalid-template.js';
import { replacedSkillTool } from './replaced-skill-tool.js';
import { unseenDescriptions } from './unseen-descriptions.js';

export const flowRules: readonly Rule[] = [
  invalidFlow,
  invalidFlowSkill,
  duplicateInFlow,
  replacedSkillTool,
  invalidTemplate,
  unseenDescriptions,
];
