import openaiSchema from '../../../../../../schemas/openai.schema.json';
import { editFile } from '../../../base/changes.js';
import { dirname } from '../../../base/paths.js';
import { quote } from '../../../base/wording.js';
import { validate } from '../../../documents/schemas/validate.js';
import { parseYaml } from '../../../documents/yaml.js';
import { entriesAt, nodeAt, scalarAt } from '../../../documents/yaml-tree.js';
import { findOnDisk } from '../../../index/references.js';
import { defineRule, type Report, unsafeFix } from '../../rule.js';
import { exampleSkill } from '../examples.js';
import { yamlFaults } from '../header/invalid-yaml.js';
import { slipsIn } from '../header/misspelled-key.js';
import { reportEach } from '../reporting.js';

const withPolicy = (value: string) =>
  `${exampleSkill()}=== skills/pdf/agents/openai.yaml\npolicy:\n  allow_implicit_invocation: ${value}\n`;

export const invalidOpenaiYaml = defineRule({
  id: 'invalid-openai-yaml',
  severity: 'warning',
  summary: "A skill's `agents/openai.yaml` has a mistake, or names an icon that is not there.",
  why: 'After a YAML or type error Codex drops the whole file and still loads the skill, so one slip undoes `allow_implicit_invocation: false`. A value that is too long or malformed is dropped alone.',
  example: { bad: withPolicy('"no"'), good: withPolicy('false') },
  kinds: ['openai'],
  file(context) {
    const { library, path, text } = context;
    const folder = dirname(dirname(path));
    const yaml = parseYaml(text);
    const { root } = yaml;
    const reports: Report[] = yamlFaults(context, yaml, { start: 0, end: text.length });
    if (root && reports.length === 0) {
      for (const { span, message, keyword, path: at, node } of validate('openai', root).slice(0, 1000)) {
        const isColour = at.at(-1) === 'brand_color' && (keyword === 'pattern' || node.kind === 'scalar');
        reports.push({
          span,
          message: isColour ? '"brand_color" must be written "#RRGGBB", with the quotes' : message,
        });
      }
      const sections = Object.entries(openaiSchema.properties).map(([key, { properties }]) =>
        slipsIn(nodeAt(root, key), Object.keys(properties)),
      );
      for (const { written, key } of [...slipsIn(root, Object.keys(openaiSchema.properties)), ...sections.flat()]) {
        const fix = unsafeFix(`Change the key to "${key}"`, editFile(path, { span: written.span, text: key }));
        reports.push({
          span: written.span,
          message: `${quote(written.text)} looks like a slip for the key "${key}"`,
          fixes: [fix],
        });
      }
      for (const [section, { properties }] of Object.entries(openaiSchema.properties)) {
        for (const { key } of entriesAt(root).filter((entry) => Object.hasOwn(properties, entry.key.text)))
          reports.push({
            span: key.span,
            message: `${quote(key.text)} does nothing here: it belongs under "${section}"`,
          });
      }
      for (const icon of ['icon_small', 'icon_large'].flatMap((key) => scalarAt(root, 'interface', key) ?? [])) {
        if (!findOnDisk(library.files, folder, icon.text))
          reports.push({ span: icon.span, message: `The icon ${quote(icon.text, 200)} does not exist` });
      }
    }
    reportEach(context, reports, (report) => report);
  },
});
