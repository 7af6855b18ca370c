import { defineRule } from '../../rule.js';
import { exampleSkill } from '../examples.js';
import { objectionsFor, reportWithHosts } from '../objections.js';

export const emptyBody = defineRule({
  id: 'empty-body',
  severity: 'error',
  summary: 'A skill has no instructions after its header.',
  why: 'Activating it tells the model nothing. This is a warning, unless a target host skips such a skill.',
  example: { bad: exampleSkill({ body: '' }), good: exampleSkill() },
  skill(context, { header }) {
    if (!header?.closer) return;
    const isEmpty = context.text.trimEnd().length <= header.bodyStart;
    const fault = {
      span: header.closer,
      severity: 'warning',
      message: 'The skill has no instructions after its header',
    } as const;
    reportWithHosts(context, objectionsFor(context, 'empty-body'), isEmpty ? [fault] : []);
  },
});
