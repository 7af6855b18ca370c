// Runs the rules on one file.
import { messageOf } from '../errors.js';
import { bundleAt } from '../library/bundles.js';
import { skillAround } from '../library/discovery.js';
import { defineQuery, type Library } from '../library/library.js';
import { locationOf } from '../library/locations.js';
import { skillAt } from '../library/skills.js';
import { isReadOnly } from '../library/sources.js';
import { governingConfig } from '../library/targets.js';
import { byCodeUnit, dirname } from '../paths.js';
import { detach } from '../text.js';
import { rules } from './index.js';
import type { Finding, Report, Rule, RuleContext, Severity } from './rule.js';
import { kindOf, type SubjectKind } from './subjects.js';
import { isSuppressed } from './suppression.js';

const NONE: readonly never[] = [];

/** These need no other skill, so they are ready before indexing is. */
export const localFindings = defineQuery((library, path) => runRules(library, path, localRules));
export const setWideFindings = defineQuery((library, path) => runRules(library, path, setWideRules));

const ruleIds = rules.map(({ id }) => id);
const localRules = rules.filter((rule) => !rule.isSetWide);
const setWideRules = rules.filter((rule) => rule.isSetWide);

export function checkFile(library: Library, path: string): Finding[] {
  return [...localFindings(library, path), ...setWideFindings(library, path)];
}

export function inFileOrder(a: Finding, b: Finding): number {
  return byCodeUnit(a.file, b.file) || a.span.start - b.span.start || byCodeUnit(a.rule, b.rule);
}

export function runRules(library: Library, path: string, chosen: readonly Rule[]): readonly Finding[] {
  const kind = kindOf(library, path);
  if (!kind) return NONE;
  const levels = governingConfig(library, dirname(path)).rules;
  const findings: Finding[] = [];
  let running = { id: '', level: undefined as Severity | undefined, severity: 'error' as Severity };
  let text: string | undefined;
  const context: RuleContext = {
    library,
    path,
    ruleIds,
    // Read on demand, so that a set-wide rule that never looks at the text does not depend on it.
    get text() {
      text ??= library.files.read(path).text;
      return text;
    },
    report(report) {
      const finding = toFinding(
        library,
        path,
        running.id,
        running.level ?? report.severity ?? running.severity,
        report,
      );
      if (!isSuppressed(library, finding, path)) findings.push(finding);
    },
  };
  for (const rule of chosen) {
    const level = levels.get(rule.id);
    if (level === 'off' || (level === undefined && rule.severity === 'off')) continue;
    running = { id: rule.id, level, severity: rule.severity === 'off' ? 'info' : rule.severity };
    try {
      applyRule(rule, context, kind);
    } catch (error) {
      const message = `Skillglass could not run its rule ${rule.id} on this file: ${messageOf(error)}`;
      findings.push(toFinding(library, path, 'internal-error', 'error', { span: { start: 0, end: 0 }, message }));
    }
  }
  return findings.length > 0 ? findings : NONE;
}

const problemOf = defineQuery((library, path) => library.files.read(path).problem, { equals: Object.is });

function applyRule(rule: Rule, context: RuleContext, kind: SubjectKind): void {
  const { library, path } = context;
  if (kind === 'skill' || kind === 'link') rule.place?.(context, path);
  if (kind === 'link' || (kind === 'yaml' && !rule.file)) return;
  const problem = problemOf(library, path);
  if (problem) {
    if (kind !== 'yaml') rule.unreadable?.(context, problem);
  } else if (kind === 'skill') {
    rule.skill?.(context, skillAt(library, path));
    rule.page?.(context, path);
  } else if (kind === 'page') rule.page?.(context, skillAround(library, dirname(path)) ?? path);
  else if (kind === 'bundle') rule.bundle?.(context, bundleAt(library, path));
  else rule.file?.(context);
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
  };
}
