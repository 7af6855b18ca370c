import { formatNumber } from '../../../wording.js';
import { defineRule } from '../../rule.js';
import { exampleSkill } from '../examples.js';

const ADVISED_LINES = 500;
const ADVISED_TOKENS = 5000;
/** The median of real skills. */
const CHARACTERS_PER_TOKEN = 4.4;

export const bodyTooLong = defineRule({
  id: 'body-too-long',
  severity: 'info',
  summary: "A body is more than twice the specification's guidance of 500 lines or 5,000 tokens.",
  why: 'All of it enters the context on every activation. Detail that only some requests need can move to files in `references/`, which the model reads when it must.',
  example: { bad: exampleSkill({ body: 'Fill in the next field.\n'.repeat(1001) }), good: exampleSkill() },
  skill({ text, report }, { header }) {
    if (!header?.closer || text.length - header.bodyStart < ADVISED_LINES * 2) return;
    const body = text.slice(header.bodyStart).trimEnd();
    let [lines, spaces] = [1, 0];
    for (let index = body.indexOf('\n'); index >= 0; index = body.indexOf('\n', index + 1)) {
      lines++;
      // How lines end makes no difference to the estimate.
      for (let before = index - 1; body[before] === '\r' || body[before] === ' '; before--) spaces++;
    }
    const tokens = Math.round((body.length - spaces) / CHARACTERS_PER_TOKEN / 100) * 100;
    if (lines <= ADVISED_LINES * 2 && tokens <= ADVISED_TOKENS * 2) return;
    report({
      span: header.closer,
      message: `The body has ${formatNumber(lines)} lines and an estimated ${formatNumber(tokens)} tokens; the guidance is under ${ADVISED_LINES} lines and ${formatNumber(ADVISED_TOKENS)} tokens`,
    });
  },
});
