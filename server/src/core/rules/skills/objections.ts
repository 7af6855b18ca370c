// What hosts hold against a skill, and which rule tells the author. One mistake earns one diagnostic, so the rule that
// knows a fault adds the hosts' consequence to its own words.

import skillSchema from '../../../../../schemas/skill.schema.json';
import { groupBy } from '../../base/groups.js';
import { applyEdits, countCodePoints, type TextEdit } from '../../base/text.js';
import { quote } from '../../base/wording.js';
import { parseHeader } from '../../documents/header.js';
import { nodeAt, toValue } from '../../documents/yaml-tree.js';
import type { Cause, Host, LoadedSkill, SkillFile } from '../../hosts/host.js';
import { hosts, titlesOf } from '../../hosts/index.js';
import { withoutPluginName } from '../../hosts/plugins/names.js';
import { spec } from '../../hosts/spec.js';
import { type Judgement, judge, type LocatedReason, type Verdict } from '../../hosts/verdict.js';
import { briefJudgementOn } from '../../index/readings.js';
import { type Skill, skillAt } from '../../index/skills.js';
import { intendedHostsOf, skillContext, skillFileOn, targetHostsOf } from '../../index/targets.js';
import { defineQuery, type Library } from '../../project/library.js';
import type { Report, RuleContext } from '../rule.js';
import { isTriggerKey, misspeltRequiredKey, REQUIRED_KEYS } from './header/keys.js';
import { nameFault } from './header/names.js';
import { idsOf, reportEach } from './reporting.js';

export interface Objection extends LocatedReason {
  readonly host: Host;
  readonly verdict: Verdict;
  /** The id of the rule that reports it. */
  readonly rule: string;
}

const RULE_OF_CAUSE: Partial<Record<Cause, string>> = {
  bom: 'byte-order-mark',
  'no-header': 'missing-frontmatter',
  'text-before-header': 'missing-frontmatter',
  'unclosed-header': 'missing-frontmatter',
  'line-ends': 'misread-spacing',
  'delimiter-spacing': 'misread-spacing',
  'dashes-in-value': 'dashes-in-value',
  'invalid-yaml': 'invalid-yaml',
  'duplicate-key': 'duplicate-key',
  'comment-in-value': 'comment-in-value',
  'missing-field': 'missing-field',
  'wrong-type': 'invalid-field',
  'unknown-key': 'unknown-key',
  'invalid-name': 'invalid-name',
  'reserved-name': 'invalid-name',
  'name-folder-mismatch': 'name-folder-mismatch',
  'empty-body': 'empty-body',
  misread: 'misread-value',
  cut: 'description-cut',
  'body-cut': 'body-cut',
  'left-behind': 'outside-reference',
};

const LONGEST_DESCRIPTION = skillSchema.properties.description.maxLength;

const RULE_OF_LONG_KEY = new Map([
  ['name', 'invalid-name'],
  ['description', 'description-too-long'],
]);

/** A host may see only the aftermath of a mistake: no description, where the header's YAML is broken. */
function ruleOf({ cause, key }: LocatedReason, skill: Skill): string {
  const { header } = skill;
  if (cause === 'bom' || cause === 'contents') return RULE_OF_CAUSE[cause] ?? 'refused-by-host';
  if (!header?.closer) return 'missing-frontmatter';
  const isAftermath = cause === 'missing-field' || cause === 'misread' || cause === 'wrong-type';
  if (isAftermath && header.errors.some((error) => cause === 'misread' || error.key === key)) return 'invalid-yaml';
  const isBlank = key !== undefined && REQUIRED_KEYS.includes(key) && toValue(nodeAt(header.root, key)) === null;
  if (cause === 'wrong-type' && isBlank) return 'missing-field';
  if (cause === 'name-folder-mismatch' && nameFault(skill.name)) return 'invalid-name';
  if (cause === 'unknown-key' && key !== undefined) {
    if (misspeltRequiredKey(skill, key)) return 'missing-field';
    if (isTriggerKey(key)) return 'hidden-triggers';
  }
  if (cause === 'cut' && countCodePoints(skill.description) > LONGEST_DESCRIPTION) return 'description-too-long';
  if (cause === 'too-long') return RULE_OF_LONG_KEY.get(key ?? '') ?? 'invalid-field';
  return RULE_OF_CAUSE[cause] ?? 'refused-by-host';
}

function objectionsIn({ verdict, reasons, reading }: Judgement, host: Host, skill: Skill): Objection[] {
  const loaded = reading.outcome === 'loaded' ? reading : undefined;
  return reasons
    .filter(({ cause }) => cause !== 'filtered-out' && cause !== 'switched-off')
    .map((reason) => ({
      ...reason,
      message: messageOf(reason, skill, loaded),
      host,
      verdict,
      rule: ruleOf(reason, skill),
    }));
}

function objectionsToText(library: Library, host: Host, file: SkillFile, skill: Skill): Objection[] {
  const context = skillContext(library, host, skill.path);
  const ask = (hasBom: boolean) => objectionsIn(judge(host, { ...file, hasBom }, skill.header, context), host, skill);
  // A host that stops at the mark would hide the rest of what it objects to.
  return [...(file.hasBom ? ask(true).filter(({ cause }) => cause === 'bom') : []), ...ask(false)];
}

/** Where the rule names the cause itself, what the host makes of the skill says more. */
function messageOf({ cause, key, message }: LocatedReason, skill: Skill, loaded: LoadedSkill | undefined): string {
  if (loaded && cause === 'name-folder-mismatch' && withoutPluginName(loaded.name, loaded.file) !== skill.name)
    return `it is listed as ${quote(loaded.name)}`;
  if (loaded && cause === 'dashes-in-value' && key === 'description')
    return `the description is read as ${quote(loaded.description)}`;
  return message;
}

/** The rules are the specification's own voice, so it has nothing to add. */
export function realTargetsOf(library: Library, path: string): Host[] {
  return intendedHostsOf(library, path).filter((host) => host !== spec);
}

function isForEveryone(library: Library, path: string): boolean {
  return intendedHostsOf(library, path).length === 0;
}

/** What only befalls a host that merely shares the skill's folder is no error: the skill may be meant for another. */
export function concernsIntendedHost(library: Library, path: string, some: readonly Host[]): boolean {
  return some.some((host) => intendedHostsOf(library, path).includes(host));
}

function objectionsAmong(library: Library, path: string, asked: readonly Host[]): Objection[] {
  const skill = skillAt(library, path);
  return asked.flatMap((host) =>
    library.files.read(path).hasBom
      ? objectionsToText(library, host, skillFileOn(library, host, path), skill)
      : objectionsIn(briefJudgementOn(library, host, path), host, skill),
  );
}

const fromTargets = defineQuery((library, path) =>
  objectionsAmong(
    library,
    path,
    targetHostsOf(library, path).filter((host) => host !== spec),
  ),
);

const fromEveryone = defineQuery((library, path) =>
  objectionsAmong(
    library,
    path,
    hosts.filter((host) => host !== spec && !host.isInstaller && !host.isOnlyDocumented),
  ),
);

/** `isSuspicious` says that the rule has seen a spelling worth asking every host about, for a skill with no target. */
export function objectionsFor({ library, path }: RuleContext, rule: string, isSuspicious = false): Objection[] {
  const all = isSuspicious && isForEveryone(library, path) ? fromEveryone(library, path) : fromTargets(library, path);
  return all.filter((objection) => objection.rule === rule);
}

/** Whether every one of these hosts would drop its objection after the edits, and raise no new one. */
export function satisfies(context: RuleContext, objections: readonly Objection[], edits: readonly TextEdit[]): boolean {
  const { library, path } = context;
  const skill = skillAt(library, path);
  const text = applyEdits(library.files.read(path).text, edits);
  const after = { ...skill, header: parseHeader(text) };
  const id = ({ cause, key }: Objection) => `${cause} ${key}`;
  return [...groupBy(objections, ({ host }) => host.id).values()].every((raised) => {
    const mended = new Set(raised.map(id));
    const [{ host }] = raised;
    return objectionsToText(library, host, { ...skillFileOn(library, host, path), text }, after).every(
      (left) => !mended.has(id(left)) && left.cause !== 'invalid-yaml' && left.cause !== 'misread',
    );
  });
}

export interface Fault extends Report {
  /** The header key at fault. Without one, the fault answers for all that the hosts said. */
  readonly key?: string;
}

/**
 * Reports the rule's own faults with their consequences, then what hosts object to besides, in their words. `refine`
 * may give one of those a better range, and fixes.
 */
export function reportWithHosts(
  context: RuleContext,
  objections: readonly Objection[],
  faults: readonly Fault[],
  refine?: (group: readonly [Objection, ...Objection[]]) => Partial<Report>,
): void {
  if (objections.length + faults.length === 0) return;
  const isTarget = !isForEveryone(context.library, context.path);
  const isError = (group: readonly Objection[]) =>
    concernsIntendedHost(
      context.library,
      context.path,
      group.map(({ host }) => host),
    );
  const faultOfKey = new Map(faults.toReversed().map((fault) => [fault.key, fault]));
  const faultOf = ({ key }: Objection) =>
    key === undefined ? faults[0] : (faultOfKey.get(key) ?? faultOfKey.get(undefined));
  const explained = groupBy(objections, faultOf);
  reportEach(context, faults, (fault) => {
    const group = explained.get(fault);
    if (!group) return fault;
    const message = `${fault.message}. ${capitalise(consequenceOf(group))}`;
    return { ...fault, message, hosts: hostsOf(group), severity: isError(group) ? 'error' : fault.severity };
  });
  const others = [...groupBy(explained.get(undefined) ?? [], ({ cause, key }) => `${cause} ${key}`).values()];
  // One host's quirk is no concern of a skill that is not meant for it.
  const worthTelling = others.filter((group) => isTarget || hostsOf(group).length > 1);
  reportEach(context, worthTelling, (group) => ({
    span: group[0].span,
    message: inHostsWords(group),
    hosts: hostsOf(group),
    severity: isError(group) ? 'error' : 'warning',
    ...refine?.(group),
  }));
}

function hostsOf(group: readonly Objection[]): string[] {
  return idsOf(group.map(({ host }) => host));
}

/** A host's title keeps its spelling, as `npx skills` must. */
function capitalise(consequence: string): string {
  return consequence.replace(/^on /, 'On ');
}

/** "Codex and OpenCode skip the skill; on Claude Code, the description is read as ...". */
function consequenceOf(group: readonly Objection[], givesReason = false): string {
  const once = [...groupBy(group, ({ host }) => host.id).values()].map(([first]) => first);
  const alike = groupBy(
    once,
    ({ verdict, message }) => verdict + (givesReason || verdict === 'altered' ? message : ''),
  );
  const order: Verdict[] = ['fatal', 'skipped', 'altered'];
  return [...alike.values()]
    .sort((a, b) => order.indexOf(a[0].verdict) - order.indexOf(b[0].verdict))
    .map((same) => {
      const [{ verdict, message }] = same;
      const titles = titlesOf(same.map(({ host }) => host));
      if (verdict === 'altered') return `on ${titles}, ${message}`;
      const s = same.length === 1 ? 's' : '';
      const outcome = verdict === 'fatal' ? `load${s} no skills at all` : `skip${s} the skill`;
      return `${titles} ${outcome}${givesReason ? `: ${message}` : ''}`;
    })
    .join('; ');
}

function inHostsWords(group: readonly Objection[]): string {
  return capitalise(consequenceOf(group, true));
}
