// A review's sentences, for the terminal, a pull request and the editor alike. All of them are plain text.
import { groupBy } from '../base/groups.js';
import { basename, child, dirname, relative } from '../base/paths.js';
import { count, formatNumber, joinWords, quote } from '../base/wording.js';
import type { Effect } from './effects.js';
import type { EntryChange, HostChange, Standing, Words } from './hosts.js';
import type { Power } from './powers.js';
import type { Review, ReviewedFinding, ReviewedSkill } from './review.js';
import type { SetChange } from './sets.js';

export function describeBase({ ref, id }: Review['base']): string {
  return id.startsWith(ref) ? id.slice(0, 7) : `${ref} (${id.slice(0, 7)})`;
}

/** "1 skill added, 2 changed; 1 new error; 1 finding fixed". */
export function headline({ skills, effects, newFindings, fixedFindings }: Review): string {
  const changes = (['added', 'removed', 'renamed', 'changed'] as const)
    .map((change) => ({ change, amount: skills.filter((skill) => skill.change === change).length }))
    .filter(({ amount }) => amount > 0)
    .map(({ change, amount }, index) => `${index === 0 ? count(amount, 'skill') : formatNumber(amount)} ${change}`);
  const affected = new Set(effects.map(({ path }) => path)).size;
  const brought = (['error', 'warning', 'info'] as const).flatMap((level) => {
    const amount = newFindings.filter(({ severity }) => severity === level).length;
    return amount > 0 ? count(amount, `new ${level}`, level === 'info' ? 'new info' : undefined) : [];
  });
  return [
    changes.join(', ') || 'No skill changed',
    affected > 0 ? `${count(affected, 'other')} affected` : '',
    brought.join(', '),
    fixedFindings.length > 0 ? `${count(fixedFindings.length, 'finding')} fixed` : '',
  ]
    .filter(Boolean)
    .join('; ');
}

export function someOf(words: readonly string[], most = 6): string {
  const isCut = words.length > most + 1;
  return joinWords(isCut ? [...words.slice(0, most), `${formatNumber(words.length - most)} more`] : words);
}

const parentOf = (skill = '') => dirname(dirname(skill));
const LEAST_MOVED = 3;

/** Skills that went from one folder to another together, and are otherwise as they were, take one sentence. */
export function withMovesApart({ skills, folder }: Review): { moves: string[]; others: ReviewedSkill[] } {
  const moved = skills.filter(
    ({ change, path = '', basePath = '', files, entries, hosts }) =>
      change === 'renamed' &&
      basename(dirname(path)) === basename(dirname(basePath)) &&
      files.length + entries.length === 0 &&
      hosts.every(({ before, after }) => before && after && describeStanding(before) === describeStanding(after)),
  );
  const shown = (skill?: string) => `${relative(folder, parentOf(skill)) || '.'}/`;
  const ways = [...groupBy(moved, ({ path, basePath }) => `from ${shown(basePath)} to ${shown(path)}`)].filter(
    ([, same]) => same.length >= LEAST_MOVED,
  );
  const told = new Set(ways.flatMap(([, same]) => same));
  return {
    moves: ways.map(([way, same]) => `${count(same.length, 'skill')} ${way}: ${someOf(same.map(({ name }) => name))}`),
    others: skills.filter((skill) => !told.has(skill)),
  };
}

/** What several small changes to the catalog come to, on the host where that is most. */
export function describeCost({ skills }: Review): string | undefined {
  const entries = skills.flatMap(({ file, sameAs, hosts }) =>
    hosts.map(({ title, before, after }) => {
      const growth = (after?.tokens?.always ?? 0) - (before?.tokens?.always ?? 0);
      return { title, original: sameAs ?? file, growth };
    }),
  );
  const sums = [...groupBy(entries, ({ title }) => title)].map(([title, all]) => {
    // A host that finds a skill and its mirror lists one.
    const growths = [...new Map(all.flatMap(({ original, growth }) => (growth ? [[original, growth]] : []))).values()];
    return { title, amount: growths.length, growth: growths.reduce((sum, one) => sum + one, 0) };
  });
  const [most] = sums.filter(({ amount }) => amount > 1).sort((a, b) => Math.abs(b.growth) - Math.abs(a.growth));
  if (!most?.growth) return undefined;
  const tokens = count(Math.abs(most.growth), most.growth > 0 ? 'more token' : 'fewer token');
  return `Together, the changed skills take ${tokens} on every request (${most.title}).`;
}

const MOST_FILES = 3;

/** What of the skill differs, or where it came from. */
export function describeEdit(skill: ReviewedSkill, folder: string): string {
  const { change, name, baseName, path = '', basePath = '', parts, files, sameAs } = skill;
  if (sameAs) return `same as ${relative(folder, dirname(sameAs))}`;
  const others = files.filter((file) => file.path !== basename(path || basePath) && file.path !== basename(basePath));
  if (change === 'added' || change === 'removed')
    return others.length > 0 ? `with ${count(others.length, 'other file')}` : '';
  const hasNewName = change === 'renamed' && baseName !== name;
  // A folder that has only followed the name is no news.
  const isMoved =
    dirname(basePath) !==
    (hasNewName && basename(dirname(path)) === name ? child(parentOf(path), baseName ?? '') : dirname(path));
  const origin = [
    hasNewName ? `was ${quote(baseName ?? '')}` : '',
    isMoved ? `moved from ${relative(folder, dirname(basePath))}` : '',
  ];
  const edits = [
    ...parts.filter((part) => !(part === 'name' && hasNewName)),
    ...[...groupBy(others, (file) => file.change)].flatMap(([how, same]) =>
      same.length > MOST_FILES
        ? `${count(same.length, 'file')} ${how}`
        : same.map((file) => (how === 'changed' ? file.path : `${file.path} (${how})`)),
    ),
  ];
  const what = someOf(edits, 10) || (change === 'changed' ? 'layout, encoding or mode' : '');
  return [origin.filter(Boolean).join(', '), what].filter(Boolean).join('; ');
}

const REMARKS = {
  hidden: 'not in the catalog',
  cut: 'description cut',
  dropped: 'description dropped',
  shadowed: 'a copy is listed instead',
  setting: 'changed by a setting',
  command: 'a command fails',
} as const;

function describeStanding({ verdict, remark }: Standing): string {
  return remark ? `${verdict}, ${REMARKS[remark]}` : verdict;
}

function arrow(before: string | undefined, after: string | undefined): string {
  return before === undefined || after === undefined || before === after
    ? (after ?? before ?? '')
    : `${before} → ${after}`;
}

export interface HostRow {
  readonly hosts: string;
  readonly verdict: string;
  /** Of the present verdict or remark, if it is new, or makes the edit pointless. */
  readonly why: string;
  readonly isWorse: boolean;
  /** The skill is on both sides, and its verdict or remark differs. */
  readonly isOther: boolean;
  /** Tokens, such as "41 → 12". */
  readonly always: string;
  readonly onActivation: string;
}

function rankOf(standing: Standing | undefined): number {
  if (!standing) return 0;
  return (
    ['loads', 'altered', 'skipped', 'fatal'].indexOf(standing.verdict) +
    (/cut|dropped/.test(standing.remark ?? '') ? 0.5 : 0)
  );
}

/** Hosts that agree in all share a row. */
export function hostRows(hosts: readonly HostChange[]): HostRow[] {
  const rows = hosts.map(({ title, before, after }) => {
    const [earlier, later] = [before && describeStanding(before), after && describeStanding(after)];
    const tokens = (cost: 'always' | 'onActivation') =>
      before?.tokens || after?.tokens
        ? arrow(before && formatNumber(before.tokens?.[cost] ?? 0), formatNumber(after?.tokens?.[cost] ?? 0))
        : '';
    const row = {
      verdict: after ? arrow(earlier, later) : 'gone',
      why: earlier === later && after?.verdict !== 'skipped' ? '' : (after?.why ?? ''),
      isWorse: rankOf(after) > rankOf(before),
      isOther: earlier !== undefined && later !== undefined && earlier !== later,
      always: tokens('always'),
      onActivation: tokens('onActivation'),
    };
    return { title, row };
  });
  return [...groupBy(rows, ({ row }) => JSON.stringify(row)).values()].map((same) => ({
    ...same[0].row,
    hosts: same.map(({ title }) => title).join(', '),
  }));
}

const POWERS = {
  permission: ['new permission', 'new permissions'],
  unblocked: ['no longer disallowed', 'no longer disallowed'],
  hook: ['new hook', 'new hooks'],
  command: ['new load-time command', 'new load-time commands'],
  script: ['new script', 'new scripts'],
} as const;

export function powerGroups(powers: readonly Power[]): { label: string; texts: string[] }[] {
  return [...groupBy(powers, ({ kind }) => kind)].map(([kind, same]) => ({
    label: POWERS[kind][same.length > 1 ? 1 : 0],
    texts: same.map(({ text }) => text),
  }));
}

/** A copy's are those of its original. */
export function ownDetails({ entries, powers, sameAs }: ReviewedSkill): Pick<ReviewedSkill, 'entries' | 'powers'> {
  return sameAs ? { entries: [], powers: [] } : { entries, powers };
}

export function entryLabel({ part, hosts, notShownOn }: EntryChange): string {
  const label = part === 'name' ? 'Name' : 'Description';
  if (hosts.length > 0) return `${label} on ${joinWords(hosts)}`;
  return notShownOn.length > 0 ? `${label} (not shown on ${joinWords(notShownOn)})` : label;
}

/** Unchanged stretches keep only the words next to a change. */
export function aroundChanges(words: readonly Words[], context = 8): Words[] {
  return words.map(({ text, mark }, index) => {
    const pieces = text.split(' ');
    const [start, end] = [index > 0 ? context : 0, index < words.length - 1 ? context : 0];
    if (mark || pieces.length <= start + end + context) return { text, mark };
    return { text: [...pieces.slice(0, start), '…', ...pieces.slice(pieces.length - end)].join(' ') };
  });
}

export interface EffectGroup {
  /** Such as "On Codex: loads → loads, description cut". */
  readonly what: string;
  readonly why: string;
  readonly isWorse: boolean;
  readonly skills: readonly Effect[];
}

/** Those that befall several skills alike stand together, the harmful ones first. */
export function effectGroups(effects: readonly Effect[]): EffectGroup[] {
  const groups = [...groupBy(effects, (effect) => `${whereOf(effect)}: ${describeEffect(effect)}`)].map(
    ([what, skills]) => {
      const [{ before, after }] = skills;
      const whys = new Set(skills.map(({ after }) => after.why?.replace(/, so the description is .*/, '')));
      const isWorse =
        rankOf(after) > rankOf(before) ||
        (after.isNoTarget === true && !before.isNoTarget) ||
        ((after.shown ?? 0) < (before.shown ?? 0) && before.remark === after.remark);
      return { what, why: (whys.size === 1 && [...whys][0]) || '', isWorse, skills };
    },
  );
  return groups.sort((a, b) => Number(b.isWorse) - Number(a.isWorse));
}

function whereOf({ host, agent }: Effect): string {
  return agent === undefined ? host.title : `Agent ${quote(agent)}`;
}

function describeEffect({ name, before, after }: Effect): string {
  if (before.verdict !== after.verdict) return `${describeStanding(before)} → ${describeStanding(after)}`;
  if (before.isNoTarget !== after.isNoTarget) return after.isNoTarget ? 'no longer a target host' : 'now a target host';
  if (before.remark !== after.remark)
    return after.remark
      ? `now ${REMARKS[after.remark]}`.replace('now description', 'description now')
      : 'shown whole again';
  if (before.listedAs === after.listedAs) return 'description cut shorter';
  const prefixOf = (listedAs = name) => /^[^:]+:/.exec(listedAs)?.[0];
  const prefix = prefixOf(after.listedAs);
  return prefix === prefixOf(before.listedAs)
    ? 'listed under another name'
    : prefix
      ? `now listed under ${quote(prefix)}`
      : 'now listed by the bare name';
}

/** Whole sentences. Stale versions are told together, as a change across a collection has many. */
export function setSentences(sets: readonly SetChange[]): { text: string; sets: readonly SetChange[] }[] {
  const members = sets.flatMap((set) => {
    const { kind, name, change, lost, gained } = set;
    const subject = `The ${kind} ${quote(name)}`;
    if (change === 'removed') return { text: `${subject} is gone; it had ${someOf(lost)}.`, sets: [set] };
    const clauses = [
      lost.length > 0 ? `lost ${someOf(lost)}` : [],
      gained.length > 0 ? `gained ${someOf(gained)}` : [],
    ].flat();
    return clauses.length > 0 ? { text: `${subject} ${clauses.join(', and ')}.`, sets: [set] } : [];
  });
  const stale = sets.filter(({ staleVersion }) => staleVersion);
  const [only] = stale;
  if (!only) return members;
  const names = [...new Set(stale.map(({ name }) => quote(name)))];
  const what =
    names.length === 1
      ? `The plugin ${quote(only.name)} changed, but its version is still ${quote(only.staleVersion ?? '')}`
      : `The plugins ${someOf(names)} changed, but their versions did not`;
  return [...members, { text: `${what}, so installed copies will not update.`, sets: stale }];
}

export function placeOf({ file, range }: ReviewedFinding, folder: string): string {
  return `${relative(folder, file)}:${range.start.line + 1}`;
}

/** Errors first. */
export function byLevel(findings: readonly ReviewedFinding[]): ReviewedFinding[] {
  return (['error', 'warning', 'info'] as const).flatMap((level) =>
    findings.filter(({ severity }) => severity === level),
  );
}

/** Undefined when there is nothing to run. */
export function describeRetest({ retest, skills }: Review): string | undefined {
  const changed = new Set(skills.flatMap(({ name, path }) => (path ? name : [])));
  const own = retest.filter((name) => changed.has(name));
  const rivals = retest.length - own.length;
  if (rivals === 0) return own.length > 0 ? someOf(own) : undefined;
  const others = `${count(rivals, own.length > 0 ? 'rival' : 'skill')} whose catalog changed`;
  return own.length > 0 ? `${someOf(own)}, with ${others}` : others;
}
