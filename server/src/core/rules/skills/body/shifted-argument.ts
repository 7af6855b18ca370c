import { editFile } from '../../../base/changes.js';
import { textOf } from '../../../base/text.js';
import { nodeAt } from '../../../documents/yaml-tree.js';
import { claudeCode } from '../../../hosts/assistants/claude-code/index.js';
import { regionIn } from '../../../project/pages.js';
import { defineRule, unsafeFix } from '../../rule.js';
import { exampleSkill } from '../examples.js';
import { realTargetsOf } from '../objections.js';
import { lineAround } from '../reporting.js';
import { ON_CLAUDE_CODE } from '../settings/claude-code.js';

const filling = (form: string, data: string) =>
  exampleSkill({
    folder: '.claude/skills/pdf',
    keys: 'argument-hint: <form> <data>',
    body: `Fill in ${form} from ${data}.`,
  });

const POSITION = /(?<![\\\w])\$(\d)(?![\w+/%]|[.,]\d)/g;
const SLOT = /<[^<>]*>|\[[^[\]]*\]/g;

export const shiftedArgument = defineRule({
  id: 'shifted-argument',
  severity: 'warning',
  summary: 'A skill counts its arguments from `$1`, and Claude Code from `$0`.',
  why: 'Each placeholder gets the argument after the one that was meant, and the last stays as written. It is reported when a sentence of the body uses `$1`, none uses `$0`, and the highest number is that of the parts in `argument-hint`.',
  example: { bad: filling('$1', '$2'), good: filling('$0', '$1') },
  skill({ library, path, text, report }, { header }) {
    const hint = nodeAt(header?.root, 'argument-hint');
    if (!header || !hint || !text.includes('$1') || /\$0(?![.,]?\d)|\$ARGUMENTS\[/.test(text)) return;
    // In a script or an awk program, the numbers are its own.
    const uses = [...text.matchAll(POSITION)].filter(({ index }) => {
      const before = text.slice(lineAround(text, index).start, index);
      return index >= header.bodyStart && !/\b(awk|sed|perl)\b/.test(before);
    });
    const inProse = uses.filter(({ index }) => regionIn(library, path, index)?.kind !== 'fence');
    const first = inProse.find(([, number]) => number === '1');
    const slots = textOf(text, hint.span).match(SLOT)?.length ?? 0;
    if (!first || Math.max(...inProse.map(([, number]) => Number(number))) !== slots) return;
    if (!realTargetsOf(library, path).includes(claudeCode)) return;
    const edits = uses.map(({ 1: number, index }) => ({
      span: { start: index, end: index + 2 },
      text: `$${Number(number) - 1}`,
    }));
    report({
      span: { start: first.index, end: first.index + 2 },
      message: 'On Claude Code, "$1" is the second argument: the first is "$0"',
      hosts: ON_CLAUDE_CODE,
      // In a fence, a number may be a parameter of the code itself.
      fixes: uses.length === inProse.length ? [unsafeFix('Count from $0', editFile(path, ...edits))] : [],
    });
  },
});
