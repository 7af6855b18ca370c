import { editFile } from '../../base/changes.js';
import { dirname } from '../../base/paths.js';
import { quote } from '../../base/wording.js';
import { replaceScalar } from '../../documents/yaml-spelling.js';
import { scalarAt } from '../../documents/yaml-tree.js';
import { claudeCode } from '../../hosts/assistants/claude-code/index.js';
import {
  callablesOfProject,
  mayBeOfDependency,
  pluginsKnownAt,
  qualifiedCallablesOf,
  resolveCalled,
} from '../../index/called-names.js';
import { targetHostsOf } from '../../index/targets.js';
import type { Library } from '../../project/library.js';
import { type Plugin, pluginsAround } from '../../project/plugins.js';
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
  why: "Claude Code then runs the skill in its general-purpose subagent, without the prompt, tools and model that were meant. For an unknown `plugin:name` it does not run the skill. A plugin's subagent is `plugin:name`, even inside that plugin. A subagent of a plugin from elsewhere is left alone, and so is a name like no other in a plugin with `dependencies`.",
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
    const named = name.includes(':') ? pluginsKnownAt(library, path).get(name.slice(0, name.indexOf(':'))) : undefined;
    const isForeign = name.includes(':') && !named;
    if (isForeign || BUILT_IN.includes(name)) return;
    const found = resolveCalled(library, path, name, 'subagent');
    const listed = subagentsListedFor(library, path, named ? [named] : pluginsAround(library, dirname(path)));
    if (listed.has(name)) return;
    const full = [...listed].find(([, file]) => file === found?.path)?.[0];
    const byBareName = new Map([...listed.keys()].map((one) => [one.slice(one.lastIndexOf(':') + 1), one]));
    const near = nearestTo(name, [...listed.keys(), ...byBareName.keys(), ...BUILT_IN]);
    const meant = full ?? (near && (byBareName.get(near) ?? near));
    if (!meant && mayBeOfDependency(library, path, name)) return;
    const why = full
      ? `Claude Code knows this subagent only as ${quote(full)}`
      : `There is no subagent ${quote(name)} here`;
    report({
      span: agent.span,
      message: `${why}, so the skill ${named ? 'does not run' : 'runs in the general-purpose one'}`,
      hosts: [claudeCode.id],
      fixes: meant ? [unsafeFix(`Change it to ${quote(meant)}`, editFile(path, replaceScalar(agent, meant)))] : [],
    });
  },
});

/** Their files, by the names that Claude Code takes: a plugin's always has the plugin's in front. */
function subagentsListedFor(library: Library, skill: string, plugins: readonly Plugin[]): Map<string, string> {
  const ofPlugins = plugins.flatMap((plugin) => qualifiedCallablesOf(library, plugin));
  const all = [...ofPlugins, ...callablesOfProject(library, skill)];
  return new Map(
    all.flatMap(({ kind, isAlias, name, path }) => (kind === 'subagent' && !isAlias ? [[name, path]] : [])),
  );
}
