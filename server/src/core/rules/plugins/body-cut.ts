import { count } from '../../base/wording.js';
import { codex } from '../../hosts/assistants/codex/index.js';
import { invokedTextOf } from '../../hosts/assistants/codex/read.js';
import { pluginsShipping } from '../../index/shipments.js';
import { skillFileOn } from '../../index/targets.js';
import { declarationsOf } from '../../project/plugins.js';
import { defineRule } from '../rule.js';
import { exampleSkill } from '../skills/examples.js';
import { objectionsFor } from '../skills/objections.js';
import { lineAround } from '../skills/reporting.js';
import { exampleManifest } from './examples.js';
import { isNamedTarget } from './faults.js';

const withSteps = (steps: number) =>
  exampleManifest({ $schema: 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json' }, 'plugin.json') +
  exampleManifest({}, '.codex-plugin/plugin.json') +
  exampleSkill({ body: 'Fill in the next field.\n'.repeat(steps) });

export const bodyCut = defineRule({
  id: 'body-cut',
  severity: 'warning',
  summary: 'Codex cuts a long skill of a plugin in the form of Agent Plugins.',
  why: 'When a user writes `$name`, the model gets the first 8,000 bytes of `SKILL.md`, header included. Move the later steps to `references/`, or ship to Codex without the `plugin.json` at the top: other plugins are not cut. It is info where only that file makes Codex a target host.',
  example: { bad: withSteps(400), good: withSteps(40) },
  skill(context, { folder }) {
    const { library, path, text, report } = context;
    const [objection] = objectionsFor(context, 'body-cut');
    if (!objection) return;
    const isForCodex = pluginsShipping(library, path)
      .flatMap(declarationsOf)
      .some(({ file }) => codex.plugins?.impliedBy.some((own) => file.endsWith(`/${own}`)));
    const { length } = invokedTextOf(skillFileOn(library, codex, path));
    report({
      span: lineAround(text, length),
      severity: isForCodex || isNamedTarget(library, codex, folder) ? 'warning' : 'info',
      message: `On Codex, ${objection.message}, and loses the ${count(Buffer.byteLength(text.slice(length)), 'byte')} from this line on`,
      hosts: [codex.id],
    });
  },
});
