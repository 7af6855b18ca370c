// Runs the rules on one file.

import { messageOf } from '../base/errors.js';
import type { TextFile } from '../base/files.js';
import { byCodeUnit, dirname, isInside } from '../base/paths.js';
import { detach } from '../base/text.js';
import type { RuleLevel } from '../documents/config.js';
import type { Kind } from '../documents/kinds.js';
import { bundleAt } from '../index/bundles.js';
import { problemOf, type Skill, skillAt } from '../index/skills.js';
import { isReadOnly } from '../index/sources.js';
import { documentKindOf } from '../index/subjects.js';
import { governingConfig } from '../index/targets.js';
import { skillAround } from '../project/discovery.js';
import { defineQuery, type Library } from '../project/library.js';
import { locationOf } from '../project/locations.js';
import { rules } from './index.js';
import { twinsOf } from './mirrors/families.js';
import { foldFindings } from './mirrors/folding.js';
import { pluginRules } from './plugins/index.js';
import { passedOverPluginAround } from './plugins/passed-over.js';
import type { Finding, Report, Rule, RuleContext, Severity } from './rule.js';
import { isSampleSkill, isShelved } from './skills/samples.js';
import { isSuppressed } from './suppression.js';

const NONE: readonly never[] = [];

/** These need no other skill, so they are ready before indexing is. */
export const localFindings = defineQuery((library, path) => runRules(library, path, localRules));
export const setWideFindings = defineQuery((library, path) => runRules(library, path, setWideRules));

const ruleIds = rules.map(({ id }) => id);
const pluginRuleIds = new Set(pluginRules.map(({ id }) => id));
const localRules = rules.filter((rule) => !rule.isSetWide);
const setWideRules = rules.filter((rule) => rule.isSetWide);

/** With those of the file's twins in copies of its skill, or without those that stand at one of them. */
export function checkFile(library: Library, path: string): Finding[] {
  const findingsOf = (file: string) => [...localFindings(library, file), ...setWideFindings(library, file)];
  const twins = twinsOf(library, path);
  if (twins.length === 0) return findingsOf(path);
  const found = twins.map((twin) => findingsOf(twin.path));
  return foldFindings(library, twins, found)[twins.findIndex((twin) => twin.path === path)] ?? [];
}

/** Whoever names a plugin, or something in it, is at work on it. */
export function asAskedFor(finding: Finding, named: readonly string[]): Finding {
  const { inDraft } = finding;
  const isAsked = inDraft && named.some((path) => isInside(inDraft.folder, path));
  return isAsked ? { ...finding, severity: inDraft.severity } : finding;
}

export function inFileOrder(a: Finding, b: Finding): number {
  return byCodeUnit(a.file, b.file) || a.span.start - b.span.start || byCodeUnit(a.rule, b.rule);
}

export function runRules(library: Library, path: string, given: readonly Rule[]): readonly Finding[] {
  const kind = documentKindOf(library, path);
  if (!kind) return NONE;
  const concerned = rulesFor(kind, given);
  if (concerned.length === 0) return NONE;
  const skill = kind.id === 'skill' ? path : skillAround(library, dirname(path));
  const chosen = skill && isSampleSkill(library, skill) ? concerned.filter((rule) => rule.marksSecrets) : concerned;
  const levels = governingConfig(library, dirname(path)).rules;
  const check = new FileCheck(library, path, kind, skill !== undefined && isShelved(library, skill));
  for (const rule of chosen) check.run(rule, levels.get(rule.id));
  return check.findings.length > 0 ? check.findings : NONE;
}

const rulesByKind = new WeakMap<readonly Rule[], Partial<Record<Kind['id'], Rule[]>>>();

function rulesFor(kind: Kind, given: readonly Rule[]): readonly Rule[] {
  const byKind = rulesByKind.get(given) ?? {};
  rulesByKind.set(given, byKind);
  const chosen = byKind[kind.id] ?? given.filter((rule) => concerns(rule, kind));
  byKind[kind.id] = chosen;
  return chosen;
}

function concerns(rule: Rule, { id, mayBeForeign }: Kind): boolean {
  if (id === 'link') return rule.place !== undefined;
  if (rule.kinds?.includes(id) || (rule.unreadable && !rule.kinds && !mayBeForeign)) return true;
  if (id === 'skill') return (rule.skill ?? rule.page ?? rule.place) !== undefined;
  return (id === 'page' || id === 'bundle') && rule[id] !== undefined;
}

class FileCheck implements RuleContext {
  readonly ruleIds = ruleIds;
  readonly findings: Finding[] = [];
  private rule = { id: '', severity: 'error' } as Pick<Rule, 'id' | 'severity'>;
  private level: Severity | undefined;
  private problem: TextFile['problem'] | 'none';
  private readText: string | undefined;
  private skill: Skill | undefined;
  private skillPath: string | undefined;

  constructor(
    readonly library: Library,
    readonly path: string,
    private readonly kind: Kind,
    /** Nobody mends a skill that was put away, but a secret in it still leaks. */
    private readonly isShelved: boolean,
  ) {}

  /** Read on demand, so that a set-wide rule that never looks at the text does not depend on it. */
  get text(): string {
    this.readText ??= this.library.files.read(this.path).text;
    return this.readText;
  }

  readonly report = (report: Report): void => {
    const { library, path, rule } = this;
    const own = report.severity ?? (rule.severity === 'off' ? 'info' : rule.severity);
    const draft = !this.level && pluginRuleIds.has(rule.id) ? passedOverPluginAround(library, path) : undefined;
    const full = toFinding(library, path, rule.id, this.level ?? own, report);
    const finding: Finding = draft
      ? { ...full, severity: 'info', inDraft: { folder: draft.folder, severity: own } }
      : full;
    // The agents of one source file may share the string at fault.
    const isRepeated =
      this.kind.id === 'program' &&
      this.findings.some(
        (other) =>
          other.rule === rule.id && other.span.start === finding.span.start && other.message === finding.message,
      );
    if (!isRepeated && !isSuppressed(library, finding, path)) this.findings.push(finding);
  };

  run(rule: Rule, level: RuleLevel | undefined): void {
    if (level === 'off' || (level === undefined && rule.severity === 'off')) return;
    this.rule = rule;
    this.level = level ?? (this.isShelved && !rule.marksSecrets ? 'info' : undefined);
    try {
      this.apply(rule);
    } catch (error) {
      const message = `Skillglass could not run its rule ${rule.id} on this file: ${messageOf(error)}`;
      this.findings.push(
        toFinding(this.library, this.path, 'internal-error', 'error', { span: { start: 0, end: 0 }, message }),
      );
    }
  }

  private apply(rule: Rule): void {
    const { library, path } = this;
    const kind = this.kind.id;
    if (kind === 'skill' || kind === 'link') rule.place?.(this, path);
    if (kind === 'link') return;
    // Python and Java may be in another encoding, and their paths still read.
    this.problem ??= (kind === 'program' ? undefined : problemOf(library, path)) ?? 'none';
    const { problem } = this;
    if (problem !== 'none') {
      if (rule.kinds ? rule.kinds.includes(kind) : !this.kind.mayBeForeign) rule.unreadable?.(this, problem);
    } else if (rule.kinds?.includes(kind)) rule.file?.(this);
    else if (kind === 'skill') {
      this.skill ??= skillAt(library, path);
      rule.skill?.(this, this.skill);
      rule.page?.(this, path);
    } else if (kind === 'page') {
      this.skillPath ??= skillAround(library, dirname(path)) ?? path;
      rule.page?.(this, this.skillPath);
    } else if (kind === 'bundle') rule.bundle?.(this, bundleAt(library, path));
  }
}

function toFinding(library: Library, path: string, rule: string, severity: Severity, report: Report): Finding {
  return {
    ...locationOf(library, report.file ?? path, report.span),
    rule,
    severity,
    span: report.span,
    message: detach(report.message),
    hosts: report.hosts ?? NONE,
    related:
      report.related?.map(({ file, span, message }) => ({ ...locationOf(library, file, span), message })) ?? NONE,
    fixes: report.fixes && !isReadOnly(library, path) ? report.fixes : NONE,
    ...(report.mirrors && { mirrors: report.mirrors }),
  };
}
