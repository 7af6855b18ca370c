import { editFile } from '../../../base/changes.js';
import { lineEndOf } from '../../../base/text.js';
import { entriesAt, entryOf, scalarAt, toValue, type YamlEntry, type YamlNode } from '../../../documents/yaml-tree.js';
import { resolveCalled, skillsPreloadedBy } from '../../../index/called-names.js';
import { intendedHostsOf } from '../../../index/targets.js';
import { defineRule, type Fix, type RuleContext, unsafeFix } from '../../rule.js';
import { exampleSkill } from '../examples.js';
import { ownLines, spanOfEntry } from '../header/entries.js';
import { DOCUMENTED_KEYS } from '../header/keys.js';

/** Each key does nothing on that host without the other. `value` is undefined where any will do. */
const NEEDS = [
  { host: 'claude-code', key: 'agent', needs: 'context', value: 'fork' },
  { host: 'claude-code', key: 'background', needs: 'context', value: 'fork' },
  { host: 'openclaw', key: 'command-tool', needs: 'command-dispatch', value: 'tool' },
  { host: 'openclaw', key: 'command-dispatch', needs: 'command-tool', value: undefined },
];

export const ineffectiveKey = defineRule({
  id: 'ineffective-key',
  severity: 'warning',
  summary: 'A key does nothing without another, or two keys leave nobody who can start the skill.',
  why: "`agent` and `background` apply only under `context: fork`, and OpenClaw's `command-tool` and `command-dispatch` need each other. An `agent` that is the general-purpose one, that preloads the skill, that the body starts, or that stands among invented keys, is info. With `disable-model-invocation: true` and `user-invocable: false`, neither the model nor the user can start the skill; that is info, since it is also how people park one.",
  example: {
    bad: exampleSkill({ keys: 'agent: Explore' }),
    good: exampleSkill({ keys: 'context: fork\nagent: Explore' }),
  },
  skill(context, { header }) {
    const root = header?.root;
    for (const { host, key, needs, value } of NEEDS) {
      const entry = entryOf(root, key);
      if (!entry || !scalarAt(entry.value)?.value) continue;
      const other = scalarAt(root, needs);
      const targets = intendedHostsOf(context.library, context.path);
      if (
        (other && (value ?? other.text) === other.text) ||
        !(targets.length === 0 || targets.some(({ id }) => id === host))
      )
        continue;
      const line = value === undefined ? needs : `${needs}: ${value}`;
      const { start } = entry.key.span;
      const insertion = { span: { start, end: start }, text: line + lineEndOf(context.text) };
      const canAdd = value !== undefined && !entryOf(root, needs) && context.text[start - 1] === '\n';
      context.report({
        span: entry.key.span,
        severity: key === 'agent' && (isAmongLabels(root) || changesNothing(context, entry)) ? 'info' : 'warning',
        message: `"${key}" does nothing without "${line}"`,
        hosts: [host],
        fixes: [
          ...(canAdd ? [unsafeFix(`Add "${line}"`, editFile(context.path, insertion))] : []),
          ...removing(context, entry),
        ],
      });
    }
    reportUnreachable(context, root);
  },
});

/** The subagent has no prompt of its own to lose, gets the skill anyway, or is started by the body. */
function changesNothing({ library, path, text }: RuleContext, { value }: YamlEntry): boolean {
  const name = scalarAt(value)?.text.trim() ?? '';
  const startsSubagents = /\b(Agent|Task) tool\b|subagent_type/.test(text);
  const wordsAfter = startsSubagents ? text.slice(value.span.end).split(/[^\w:-]+/) : [];
  if (wordsAfter.includes(name)) return true;
  const subagent = resolveCalled(library, path, name, 'subagent');
  return subagent ? skillsPreloadedBy(library, subagent.path).includes(path) : name === 'general-purpose';
}

/** A header with keys of its own invention uses this one as a label too. */
function isAmongLabels(root: YamlNode | undefined): boolean {
  return entriesAt(root).filter(({ key }) => !DOCUMENTED_KEYS.includes(key.text)).length >= 2;
}

function reportUnreachable(context: RuleContext, root: YamlNode | undefined): void {
  const forUser = entryOf(root, 'user-invocable');
  if (!forUser || toValue(forUser.value) !== false) return;
  const forModel = entryOf(root, 'disable-model-invocation');
  if (!forModel || toValue(forModel.value) !== true) return;
  context.report({
    span: forUser.key.span,
    severity: 'info',
    message:
      'Nobody can start this skill: it is kept from the user, and "disable-model-invocation" keeps it from the model',
    fixes: [forUser, forModel].flatMap((entry) => removing(context, entry)),
  });
}

function removing({ path, text }: RuleContext, entry: YamlEntry): Fix[] {
  const span = ownLines(text, spanOfEntry(entry));
  return span ? [unsafeFix(`Remove "${entry.key.text}"`, editFile(path, { span, text: '' }))] : [];
}
