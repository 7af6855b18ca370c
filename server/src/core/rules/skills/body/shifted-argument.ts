import { editFile } from '../../../base/changes.js';
import { textOf } from '../../../base/text.js';
import { entryOf, nodeAt } from '../../../documents/yaml-tree.js';
import { POSITION } from '../../../hosts/assistants/claude-code/body.js';
import { claudeCode } from '../../../hosts/assistants/claude-code/index.js';
import { regionIn } from '../../../project/pages.js';
import { defineRule, unsafeFix } from '../../rule.js';
import { exampleSkill } from '../examples.js';
import { realTargetsOf } from '../objections.js';
import { lineAround } from '../reporting.js';
import { ON_CLAUDE_CODE } from '../settings/claude-code.js';
import { PRICE, TAKES_PARAMETERS } from './rewritten-body.js';

const filling = (form: string, data: string) =>
  exampleSkill({
    folder: '.claude/skills/pdf',
    keys: 'argument-hint: <form> <data>',
    body: `Fill in ${form} from ${data}.`,
  });

const NUMBERED = new RegExp(String.raw`(?<!\\)\$(${POSITION})`, 'g');
const SLOT = /<[^<>]*>|\[[^[\]]*\]/g;

export const shiftedArgument = defineRule({
  id: 'shifted-argument',
  severity: 'warning',
  summary: 'A skill counts its arguments from `$1`, and Claude Code from `$0`.',
  why: 'Each placeholder gets the argument after the one that was meant, and the last stays as written. It is reported when a sentence of the body uses `$1`, none uses `$0`, and the highest number is that of the parts in `argument-hint`.',
  example: { bad: filling('$1', '$2'), good: filling('$0', '$1') },
  skill({ library, path, text, report }, { header }) {
    const hint = nodeAt(header?.root, 'argument-hint');
    if (!header || !hint || !text.includes('$1') || entryOf(header.root, 'arguments')) return;
    const uses = [...text.matchAll(NUMBERED)]
      .filter(({ index }) => index >= header.bodyStart)
      .map(({ 0: written, 1: number, index }) => ({
        number: Number(number),
        span: { start: index, end: index + written.length },
      }));
    const isArgument = ({ span: { start } }: (typeof uses)[number]) => {
      const line = lineAround(text, start);
      if (TAKES_PARAMETERS.test(text.slice(line.start, start)) || PRICE.test(text.slice(start, line.end))) return false;
      return regionIn(library, path, start)?.kind !== 'fence';
    };
    const sure = uses.filter(isArgument);
    const first = sure.find(({ number }) => number === 1);
    const slots = textOf(text, hint.span).match(SLOT)?.length ?? 0;
    if (!first || uses.some(({ number }) => number === 0) || Math.max(...sure.map(({ number }) => number)) !== slots)
      return;
    // Where the skill takes all its arguments at once, a lone `$1` is mostly a price or a parameter of SQL.
    if (text.includes('$ARGUMENTS[') || (slots === 1 && text.includes('$ARGUMENTS'))) return;
    if (!realTargetsOf(library, path).includes(claudeCode)) return;
    const edits = uses.map(({ number, span }) => ({ span, text: `$${number - 1}` }));
    report({
      span: first.span,
      message: 'On Claude Code, "$1" is the second argument: the first is "$0"',
      hosts: ON_CLAUDE_CODE,
      fixes: uses.length === sure.length ? [unsafeFix('Count from $0', editFile(path, ...edits))] : [],
    });
  },
});
