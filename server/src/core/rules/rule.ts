import type { Change } from '../base/changes.js';
import type { TextFile } from '../base/files.js';
import type { Span } from '../base/text.js';
import type { KindId } from '../documents/kinds.js';
import type { Bundle } from '../index/bundles.js';
import type { Skill } from '../index/skills.js';
import type { Library } from '../project/library.js';
import type { Location } from '../project/locations.js';

export type Severity = 'error' | 'warning' | 'info';

export interface Rule {
  /** Names the defect. */
  readonly id: string;
  /** The highest level that it reports by default. `off` is for taste, which reports as info once switched on. */
  readonly severity: Severity | 'off';
  /** One sentence: what it finds. */
  readonly summary: string;
  /** Markdown for the rule's page: what goes wrong, and when the rule keeps quiet. */
  readonly why: string;
  /** Files in the notation of fixture.ts. Tests prove that this rule flags `bad`, and finds nothing in `good`. */
  readonly example: { readonly bad: string; readonly good: string };
  /** It reads other skills or bundles, and so waits for indexing. */
  readonly isSetWide?: boolean;
  /** What it marks is a secret, which excerpts and baselines leave out. */
  readonly marksSecrets?: boolean;

  /** Once for each readable skill. A symlink to another skill of the project is left to that skill. */
  skill?(context: RuleContext, skill: Skill): void;
  /** Once for each place where a skill appears, symlinked and unreadable ones included. */
  place?(context: RuleContext, path: string): void;
  /** For each Markdown file of a skill, the skill file included. `skillPath` is that file's path. */
  page?(context: RuleContext, skillPath: string): void;
  bundle?(context: RuleContext, bundle: Bundle): void;
  /** The kinds of document for which `file` is called. */
  readonly kinds?: readonly KindId[];
  file?(context: RuleContext): void;
  /** In place of all the above but `place`, for a file of ours, or of `kinds`, that cannot be read as text. */
  unreadable?(context: RuleContext, problem: NonNullable<TextFile['problem']>): void;
}

export interface RuleContext {
  readonly library: Library;
  /** The file being checked. */
  readonly path: string;
  readonly text: string;
  readonly ruleIds: readonly string[];
  report(report: Report): void;
}

export interface Report {
  readonly span: Span;
  /** Names the thing and the fact, and makes sense alone in a log. The remedy goes in a fix's title. */
  readonly message: string;
  /** Another file than the one being checked, such as a resource of the skill. */
  readonly file?: string;
  /** Lower than the rule's own, for a milder case. A level in skillglass.yaml overrides both. */
  readonly severity?: Severity;
  /** The ids of the hosts on which it matters. */
  readonly hosts?: readonly string[];
  readonly related?: readonly { readonly file: string; readonly span?: Span; readonly message: string }[];
  readonly fixes?: readonly Fix[];
  /** Other files of which it is told, such as a stale mirror's. A check of those alone shows it too. */
  readonly mirrors?: readonly string[];
}

export interface Fix {
  readonly title: string;
  /** A safe fix keeps what the author meant, and runs with `--fix` and `source.fixAll`. */
  readonly isSafe: boolean;
  readonly changes: readonly Change[];
}

export interface Finding extends Location {
  readonly rule: string;
  readonly severity: Severity;
  readonly span: Span;
  readonly message: string;
  readonly hosts: readonly string[];
  readonly related: readonly (Location & { readonly message: string })[];
  readonly fixes: readonly Fix[];
  /** The files in copies of the skill for which it stands too. */
  readonly mirrors?: readonly string[];
  /** It is info because the marketplace passes over this plugin. Whoever asks for that plugin gets this severity. */
  readonly inDraft?: { readonly folder: string; readonly severity: Severity };
}

/** Gives all rules one shape, which keeps V8's property lookups quick in the loop that runs them. */
export function defineRule(rule: Rule): Rule {
  const { id, severity, summary, why, example, isSetWide, marksSecrets } = rule;
  const { skill, place, page, bundle, kinds, file, unreadable } = rule;
  return {
    id,
    severity,
    summary,
    why,
    example,
    isSetWide,
    marksSecrets,
    skill,
    place,
    page,
    bundle,
    kinds,
    file,
    unreadable,
  } satisfies Record<keyof Rule, unknown>;
}

export function safeFix(title: string, ...changes: Change[]): Fix {
  return { title, isSafe: true, changes };
}

export function unsafeFix(title: string, ...changes: Change[]): Fix {
  return { title, isSafe: false, changes };
}
