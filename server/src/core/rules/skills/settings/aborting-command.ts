import { editFile } from '../../../base/changes.js';
import { lineEndOf } from '../../../base/text.js';
import { type Permission, permissionsIn } from '../../../documents/permissions.js';
import { spell } from '../../../documents/yaml-spelling.js';
import { entryOf, nodeAt } from '../../../documents/yaml-tree.js';
import { failingCommandsIn } from '../../../index/load-commands.js';
import type { Skill } from '../../../index/skills.js';
import { defineRule, type Fix, type RuleContext, unsafeFix } from '../../rule.js';
import { exampleSkill } from '../examples.js';
import { MOST_RELATED } from '../reporting.js';
import { isShownCommand } from '../shown-commands.js';
import { mayRunOnClaudeCode, ON_CLAUDE_CODE, rewriting } from './claude-code.js';

const BODY = 'The open pull requests: !`gh pr list`';

export const abortingCommand = defineRule({
  id: 'aborting-command',
  severity: 'warning',
  summary: 'A command that Claude Code runs while it loads the skill is refused or fails, so the skill does not load.',
  why: "Nobody is asked about a command after `!`: unless it only reads, `allowed-tools` or the user's settings must allow it. It may therefore work for the author alone. Reading outside the user's project, the plugin's own files included, takes a `Read` rule for that place. One that holds `$(...)`, a variable or a `case` is refused unless all of `Bash` is allowed. One with a placeholder that Claude Code lacks fails, and so does a script's path from the skill's folder. For a skill in `.claude/skills`, that project's settings count.",
  example: {
    bad: exampleSkill({ body: BODY }),
    good: exampleSkill({ keys: 'allowed-tools: Bash(gh pr list *)', body: BODY }),
  },
  skill(context, skill) {
    const { library, path, text } = context;
    const failing = failingCommandsIn(library, path);
    // What stands in a sample is rewritten-body's to report.
    const [first, ...others] = failing.filter(({ span }) => !isShownCommand(library, skill, span));
    if (!first || !mayRunOnClaudeCode(context)) return;
    const own = permissionsIn(text, nodeAt(skill.header?.root, 'allowed-tools'));
    const wanted = [...new Set([first, ...others].flatMap((one) => one.wanted))];
    context.report({
      span: first.span,
      message: `On Claude Code the skill does not load: ${first.why}`,
      hosts: ON_CLAUDE_CODE,
      related: others
        .slice(0, MOST_RELATED)
        .map(({ span, why }) => ({ file: path, span, message: `Here too: ${why}` })),
      fixes: first.wanted.length > 0 ? allowing(context, skill, own.at(-1), wanted) : [],
    });
  },
});

function allowing(context: RuleContext, { header }: Skill, last: Permission | undefined, wanted: string[]): Fix[] {
  const title = `Allow ${wanted.join(', ')}`;
  if (last) return [rewriting(context, last, title, [last.written, ...wanted].join(', '))];
  if (!header?.closer || entryOf(header.root, 'allowed-tools')) return [];
  const { start } = header.closer;
  const line = `allowed-tools: ${spell(wanted.join(', '))}${lineEndOf(context.text)}`;
  return [unsafeFix(title, editFile(context.path, { span: { start, end: start }, text: line }))];
}
