import { defineRule, safeFix } from '../../rule.js';
import { exampleSkill } from '../examples.js';
import { objectionsFor, reportWithHosts } from '../objections.js';

export const byteOrderMark = defineRule({
  id: 'byte-order-mark',
  severity: 'error',
  summary: 'A skill file starts with a byte order mark, behind which some hosts find no header.',
  why: 'Some Windows editors save this invisible mark before the first `---`. It is a warning for a skill with no target host, and nothing when its target hosts read past it.',
  example: { bad: exampleSkill().replace('SKILL.md', 'SKILL.md bom'), good: exampleSkill() },
  skill(context, { header }) {
    const { library, path } = context;
    const objections = library.files.read(path).hasBom ? objectionsFor(context, 'byte-order-mark', true) : [];
    if (!header || objections.length === 0) return;
    const fixes = [safeFix('Remove the byte order mark', { kind: 'remove-bom', file: path })];
    const message = 'The file starts with a byte order mark (BOM)';
    reportWithHosts(context, objections, [{ span: header.opener, severity: 'warning', message, fixes }]);
  },
});
