import { scalarAt } from '../../../documents/yaml-tree.js';
import { defineRule } from '../../rule.js';
import { exampleSkill } from '../examples.js';
import { objectionsFor, reportWithHosts } from '../objections.js';
import { respellingFixes } from './respelling.js';
import { retypingsIn } from './retyping.js';

export const misreadValue = defineRule({
  id: 'misread-value',
  severity: 'error',
  summary: 'A target host reads valid YAML as other text than was written.',
  why: 'Not every host has a full YAML parser. Some keep the marks of an anchor or a block as text, or lose the second line of a wrapped value. The message gives what the host really reads, and the fix is a spelling of the same value that it reads well.',
  example: {
    bad: exampleSkill({ folder: '.github/skills/pdf', description: '&summary Fills in PDF forms.' }),
    good: exampleSkill({ folder: '.github/skills/pdf' }),
  },
  skill(context, skill) {
    const objections = objectionsFor(context, 'misread-value').filter(
      ({ key }) => !retypingsIn(skill).some((retyping) => retyping.key === key),
    );
    reportWithHosts(context, objections, [], (group) => ({
      fixes: scalarAt(skill.header?.root, group[0].key ?? '') ? respellingFixes(context, group) : [],
    }));
  },
});
