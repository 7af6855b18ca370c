import { editFile } from '../../base/changes.js';
import { quote } from '../../base/wording.js';
import { replaceScalar } from '../../documents/yaml-spelling.js';
import { scalarAt } from '../../documents/yaml-tree.js';
import { claudeCode } from '../../hosts/assistants/claude-code/index.js';
import { callablesNear, mayBeOfDependency, pluginsKnownAt, resolveCalled } from '../../index/called-names.js';
import { targetHostsOf } from '../../index/targets.js';
import { defineRule, unsafeFix } from '../rule.js';
import { exampleSkill } from '../skills/examples.js';
import { nearestTo } from '../skills/reporting.js';

const BUILT_IN = ['general-purpose', 'Explore', 'Plan', 'claude', 'claude-code-guide', 'statusline-setup'];

const forkingTo = (agent: string) =>
  `${exampleSkill({ folder: '.claude/skills/pdf', keys: `context: fork\nagent: ${agent}` })}=== .claude/agents/clerk.md\n---\nname: clerk\ndescription: Does paperwork.\n---\nDo the paperwork.\n`;

export const unknownSubagent = defineRule({
  id: 'unknown-subagent',
  severity: 'warning',
  summary: "A forked skill's `agent` names no subagent of the project, of its plugin or of Claude Code.",
  why: 'Claude Code then runs the skill in its general-purpose subagent, without the prompt, tools and model that were meant, and says nothing. A subagent of a plugin from elsewhere is left alone, and so is a name like no other in a plugin with `dependencies`.',
  example: { bad: forkingTo('clark'), good: forkingTo('clerk') },
  isSetWide: true,
  skill({ library, path, report }, { header }) {
    const agent = scalarAt(header?.root, 'agent');
    if (
      !agent ||
      scalarAt(header?.root, 'context')?.text !== 'fork' ||
      !targetHostsOf(library, path).includes(claudeCode)
    )
      return;
    const name = agent.text.trim();
    const isForeign = name.includes(':') && !pluginsKnownAt(library, path).has(name.slice(0, name.indexOf(':')));
    if (isForeign || BUILT_IN.includes(name) || resolveCalled(library, path, name, 'subagent')) return;
    const near = callablesNear(library, path).flatMap((one) => (one.kind === 'subagent' ? one.name : []));
    const meant = nearestTo(name, [...near, ...BUILT_IN]);
    if (!meant && mayBeOfDependency(library, path, name)) return;
    report({
      span: agent.span,
      message: `There is no subagent ${quote(name)} here, so the skill runs in the general-purpose one`,
      hosts: [claudeCode.id],
      fixes: meant ? [unsafeFix(`Change it to ${quote(meant)}`, editFile(path, replaceScalar(agent, meant)))] : [],
    });
  },
});
