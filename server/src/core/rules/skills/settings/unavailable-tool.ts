import { editFile } from '../../../base/changes.js';
import { groupBy } from '../../../base/groups.js';
import type { Span } from '../../../base/text.js';
import { permissionsIn } from '../../../documents/permissions.js';
import { entryOf, nodeAt, scalarAt } from '../../../documents/yaml-tree.js';
import { isPreloaded } from '../../../index/called-names.js';
import type { Skill } from '../../../index/skills.js';
import { defineRule, type RuleContext, unsafeFix } from '../../rule.js';
import { exampleSkill } from '../examples.js';
import { ownLines, spanOfEntry } from '../header/entries.js';
import { lineAround } from '../reporting.js';
import { mayRunOnClaudeCode, ON_CLAUDE_CODE } from './claude-code.js';

const ASKING = 'Ask which form is meant, with AskUserQuestion.';

export const unavailableTool = defineRule({
  id: 'unavailable-tool',
  severity: 'warning',
  summary: 'A skill counts on a tool that Claude Code does not give it.',
  why: 'Under `context: fork` a subagent runs the skill. It cannot ask the user or enter plan mode, and the agents `Explore` and `Plan` cannot write either. A tool in `disallowed-tools` is gone whatever `allowed-tools` says. A skill that says that the tool is missing is left alone, and one that allows a question, a plan or a write and never names that tool in its body is info, as is one that a subagent preloads.',
  example: { bad: exampleSkill({ keys: 'context: fork', body: ASKING }), good: exampleSkill({ body: ASKING }) },
  skill(context, skill) {
    const { text, path, report } = context;
    const root = skill.header?.root;
    const isForked = scalarAt(root, 'context')?.text === 'fork';
    if ((!isForked && !entryOf(root, 'disallowed-tools')) || !mayRunOnClaudeCode(context)) return;
    const allowed = permissionsIn(text, nodeAt(root, 'allowed-tools'));
    const removed = permissionsIn(text, nodeAt(root, 'disallowed-tools'));
    const agent = scalarAt(root, 'agent')?.text ?? '';
    const lost = allowed.flatMap(({ tool, span }) => {
      const why = removed.some(({ written }) => written === tool)
        ? '"disallowed-tools" takes it away'
        : isForked &&
          /^(Explore|Plan)$/.test(agent) &&
          /^(Write|Edit|NotebookEdit)$/.test(tool) &&
          `the agent ${agent} only reads`;
      return why ? { tool, span, why } : [];
    });
    // Its text mostly reaches the model with the subagent, and not through the fork.
    const isRead = () => isForked && isPreloaded(context.library, path);
    for (const [why, same] of groupBy(lost, ({ why }) => why)) {
      const tools = [...new Set(same.map(({ tool }) => tool))].join(' or ');
      const isIdle = why.endsWith('only reads') && !WRITES.test(text.slice(skill.header?.bodyStart));
      const severity = isIdle || isRead() ? 'info' : 'warning';
      report({
        span: same[0].span,
        severity,
        message: `The skill has no ${tools} tool: ${why}`,
        hosts: ON_CLAUDE_CODE,
      });
    }
    if (!isForked) return;
    const entry = entryOf(root, 'context');
    const line = entry && ownLines(text, spanOfEntry(entry));
    for (const tool of ['AskUserQuestion', 'EnterPlanMode']) {
      const uses = usesOf(tool, context, skill);
      const span = uses && (uses[0] ?? allowed.find((one) => one.tool === tool)?.span);
      if (!span) continue;
      const fixes = line ? [unsafeFix('Run the skill without a fork', editFile(path, { span: line, text: '' }))] : [];
      report({
        span,
        severity: uses?.[0] && !isRead() ? 'warning' : 'info',
        message: `The skill has no ${tool} tool: "context: fork" runs it in a subagent`,
        hosts: ON_CLAUDE_CODE,
        fixes,
      });
    }
  },
});

/** Lists of tools are copied whole, so only a body that names one is sure to need it. */
const WRITES = /`(Write|Edit|NotebookEdit)`|\b(Write|Edit|NotebookEdit) tool\b/;

const KNOWN_MISSING =
  /\b(no|not|never|avoid|nicht|cannot|without|unavailable|fork(ed)?|sub-?agents?|parent|caller|main)\b|n['’]t\b|ない|ません|不|禁止|없|않/i;

/** Undefined when the author knows that the tool is not there. */
function usesOf(tool: string, { text }: RuleContext, { header }: Skill): Span[] | undefined {
  const uses = [...text.matchAll(new RegExp(`\\b${tool}\\b`, 'g'))]
    .filter(({ index }) => index >= (header?.bodyStart ?? 0))
    .map(({ index }) => ({ start: index, end: index + tool.length }));
  const isKnown = uses.some(({ start }) => {
    const line = lineAround(text, start, 120);
    return KNOWN_MISSING.test(text.slice(line.start, line.end));
  });
  return isKnown ? undefined : uses;
}
