import { editFile } from '../../base/changes.js';
import { basename, dirname } from '../../base/paths.js';
import { detach, type Span } from '../../base/text.js';
import { quote } from '../../base/wording.js';
import { BUNDLED } from '../../hosts/assistants/claude-code/catalog.js';
import { claudeCode } from '../../hosts/assistants/claude-code/index.js';
import {
  callablesNear,
  isSubagentFile,
  isYetToCome,
  mayBeOfDependency,
  pluginsKnownAt,
  preloadsOf,
  projectCommandNamed,
  resolveCalled,
} from '../../index/called-names.js';
import { isManualOnly } from '../../index/fate.js';
import { targetHostsOf } from '../../index/targets.js';
import { foundUnder } from '../../project/discovery.js';
import { defineQuery } from '../../project/library.js';
import { regionIn } from '../../project/pages.js';
import { pluginsAround } from '../../project/plugins.js';
import { projectOf } from '../../project/project.js';
import { defineRule, type Report, type RuleContext, unsafeFix } from '../rule.js';
import { exampleSkill } from '../skills/examples.js';
import { teachesAuthoring } from '../skills/references/intent.js';
import { lineAround, nearestTo, reportEach } from '../skills/reporting.js';
import { isSeenThroughLink } from './samples.js';

const preloading = (keys?: string) =>
  `=== .claude/agents/clerk.md\n---\nname: clerk\ndescription: Does paperwork.\nskills: [pdf]\n---\nDo the paperwork.\n${exampleSkill({ folder: '.claude/skills/pdf', keys })}`;

export const unavailableSkill = defineRule({
  id: 'unavailable-skill',
  severity: 'warning',
  summary:
    'A subagent preloads a skill that is absent or manual-only, or a skill has the model call a manual-only one.',
  why: 'Claude Code starts the subagent without the skill and says nothing. With `disable-model-invocation` only the user can start a skill, so the Skill tool refuses it. A built-in skill, one of a plugin from elsewhere or perhaps of a dependency, one that the subagent says to install or can do without, and advice that the user run a skill, are left alone.',
  example: { bad: preloading('disable-model-invocation: true'), good: preloading() },
  isSetWide: true,
  kinds: ['subagent'],
  file(context) {
    const { library, path } = context;
    if (!/^skills:/m.test(context.text) || !isSubagentFile(library, path) || isSeenThroughLink(library, path)) return;
    reportEach(
      context,
      preloadsOf(library, path).flatMap((preload) => faultOfPreload(context, preload) ?? []),
      (report) => report,
    );
  },
  skill(context, { name, description }) {
    const { library, path } = context;
    const calls = callsIn(library, path);
    if (calls.length === 0 || !targetHostsOf(library, path).includes(claudeCode) || teachesAuthoring(name, description))
      return;
    const refused = new Map<string, Report>();
    for (const { name: called, span } of calls) {
      const skill = resolveCalled(library, path, called, 'skill')?.path;
      if (!skill || skill === path || refused.has(skill) || !isManualOnly(library, skill)) continue;
      refused.set(skill, manualOnly(span, skill, `The model cannot call the skill ${quote(called)}`));
    }
    reportEach(context, [...refused.values()], (report) => report);
  },
});

function manualOnly(span: Span, skill: string, words: string): Report {
  return {
    span,
    message: `${words}: it sets "disable-model-invocation"`,
    hosts: [claudeCode.id],
    related: [{ file: skill, message: 'The skill' }],
  };
}

/** The subagent knows that users get the skill elsewhere. */
const PREREQUISITE = /\b(install(ed)?|prerequisite|(not |un)available)\b/i;

function faultOfPreload(
  { library, path, text }: RuleContext,
  { name, span }: { name: string; span: Span },
): Report | undefined {
  const called = resolveCalled(library, path, name, 'skill') ?? resolveCalled(library, path, name, 'command');
  const found = called?.path ?? projectCommandNamed(library, path, name);
  if (found)
    return isManualOnly(library, found)
      ? manualOnly(span, found, `A subagent cannot preload the skill ${quote(name)}`)
      : undefined;
  const [prefix = '', bare = prefix] = name.split(':');
  const isForeign = name.includes(':')
    ? !pluginsKnownAt(library, path).has(prefix)
    : Object.hasOwn(BUNDLED, name) || skillFolderNames(library, projectOf(library, dirname(path))).has(name);
  const holders = name.includes(':')
    ? [pluginsKnownAt(library, path).get(prefix)]
    : pluginsAround(library, dirname(path));
  if (isForeign || holders.some((plugin) => plugin && isYetToCome(library, plugin, bare))) return undefined;
  if (text.split('\n').some((line) => line.includes(name) && PREREQUISITE.test(line))) return undefined;
  const meant = nearestTo(
    bare,
    callablesNear(library, path).flatMap((one) => (one.kind === 'skill' ? one.name : [])),
  );
  if (!meant && mayBeOfDependency(library, path, name)) return undefined;
  const edit = meant && { span: { start: span.end - bare.length, end: span.end }, text: meant };
  return {
    span,
    message: `There is no skill ${quote(name)} here, and the subagent starts without it`,
    hosts: [claudeCode.id],
    fixes: edit ? [unsafeFix(`Change it to ${quote(meant)}`, editFile(path, edit))] : [],
  };
}

/** One of another plugin of the project may well be installed too. */
const skillFolderNames = defineQuery(
  (library, project) => new Set(foundUnder(library, project).skills.map((path) => basename(dirname(path)))),
);

const NAME = String.raw`([a-z][\w-]{0,63}(?::[\w-]{1,64})?)`;
const CALL = new RegExp(
  String.raw`\bSkill\((?:skill ?[=:] ?)?["']?${NAME}|\b(?:[Ii]nvoke|[Cc]all) (?:the )?[*\`]{1,3}/?${NAME}[*\`]{1,3} (?:skill|(?:via|with|using) the Skill tool)`,
  'dg',
);
const LEFT_TO_USER = /\b(user|suggest|recommend|offer|not|never|cannot|manual(ly)?|yourself)\b|n['’]t|禁止|不要/i;

/** Where the body tells the model to call a skill. */
const callsIn = defineQuery((library, path) => {
  const { text } = library.files.read(path);
  if (!/Skill\(|nvoke |all (the )?[*`]/.test(text)) return [];
  return [...text.matchAll(CALL)].flatMap((match) => {
    const [start, end] = match.indices?.[1] ?? match.indices?.[2] ?? [0, 0];
    const line = lineAround(text, start);
    const isOrder =
      !LEFT_TO_USER.test(text.slice(line.start, line.end)) && regionIn(library, path, start)?.kind !== 'comment';
    return isOrder ? { name: detach(text.slice(start, end)), span: { start, end } } : [];
  });
});
