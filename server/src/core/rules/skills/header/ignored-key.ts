import { entryOf } from '../../../documents/yaml-tree.js';
import { defineRule } from '../../rule.js';
import { exampleSkill } from '../examples.js';
import { objectionsFor, reportWithHosts } from '../objections.js';

export const ignoredKey = defineRule({
  id: 'ignored-key',
  severity: 'info',
  summary: "A target host ignores a key that limits the skill's use on other hosts.",
  why: '`disable-model-invocation: true` hides a skill from the model on some hosts and does nothing on others, where the model may then start it unasked.',
  example: {
    bad: exampleSkill({ folder: '.gemini/skills/pdf', keys: 'disable-model-invocation: true' }),
    good: exampleSkill({ folder: '.claude/skills/pdf', keys: 'disable-model-invocation: true' }),
  },
  skill(context, { header }) {
    reportWithHosts(context, objectionsFor(context, 'ignored-key'), [], ([{ key, span }]) => ({
      span: entryOf(header?.root, key ?? '')?.key.span ?? span,
      severity: 'info',
    }));
  },
});
