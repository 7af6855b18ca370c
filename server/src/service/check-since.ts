// A check that reports only what a change brings, and the review of that change.
import { entryAt } from '../core/base/files.js';
import { dirname } from '../core/base/paths.js';
import { type ComparedFindings, compareFindings } from '../core/changes/findings.js';
import { skillAround } from '../core/project/discovery.js';
import { asAskedFor, inFileOrder } from '../core/rules/check.js';
import type { Finding } from '../core/rules/rule.js';
import { type Base, findBase } from '../workspace/git-base.js';
import { type Changes, changesFrom } from './changes.js';
import { type CheckRequest, type CheckResult, runCheck, unitsAt } from './check.js';
import { isCovered, standingFindings } from './originals.js';

export interface Since {
  readonly base: Base;
  /** The present findings that the base has too. */
  readonly older: readonly Finding[];
}

export async function checkSince(request: CheckRequest, ref: string): Promise<CheckResult & Since> {
  const { result, changes, findings } = await checkBothSides(request, ref);
  return { ...result, findings: findings.brought, base: changes.base, older: findings.older };
}

export async function checkBothSides(request: CheckRequest, ref: string | undefined) {
  // A base that must be fetched is refused before any work is done.
  const base = findBase(request.folder, ref);
  const result = await runCheck({ ...request, keepsFacts: true });
  const changes = changesFrom(base, result.library, request.folder);
  return { result, changes, findings: findingsSince(changes, result) };
}

export function findingsSince(
  changes: Changes,
  checked: Pick<CheckResult, 'named' | 'covers' | 'findings'>,
): ComparedFindings {
  const { before, present, folder, touched } = changes;
  // What lies in the named paths now may have come from elsewhere.
  const gone = touched.paths.filter((path) => !entryAt(present.files, path) && !checked.covers(path));
  const units = [
    ...checked.named.flatMap((path) =>
      before.files.list(path) || entryAt(before.files, path)?.kind === 'file' ? unitsAt(before, folder, path) : [],
    ),
    ...gone.map((path) => skillAround(before, dirname(path)) ?? path),
  ];
  const earlier = standingFindings(before, checked.named, units).map((finding) => asAskedFor(finding, checked.named));
  const compared = compareFindings(changes, changes.skills, earlier.sort(inFileOrder), checked.findings);
  return { ...compared, mended: compared.mended.filter((finding) => isCovered(finding, checked.covers)) };
}
