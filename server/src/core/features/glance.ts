// What is shown in and above the text without being asked for.

import { countCodePoints, type Span } from '../base/text.js';
import { count, formatNumber } from '../base/wording.js';
import { entryOf, scalarAt } from '../documents/yaml-tree.js';
import type { Host } from '../hosts/host.js';
import { hosts, titlesOf } from '../hosts/index.js';
import { bundleAt, bundleRootOf } from '../index/bundles.js';
import { fateOf } from '../index/fate.js';
import { ownRemarks } from '../index/remarks.js';
import { isSkillFile, skillAt } from '../index/skills.js';
import { targetHostsOf } from '../index/targets.js';
import type { Library } from '../project/library.js';
import { TOKEN_NOTE, type TokenCounter } from '../views/tokens.js';
import { bundleCost, skillCost } from './cost.js';
import { skillSchema } from './schemas.js';

/** It stands after the key, where a long description cannot push it out of sight. */
export function descriptionLength(
  library: Library,
  path: string,
): { offset: number; label: string; tooltip: string } | undefined {
  const entry = isSkillFile(library, path) ? entryOf(skillAt(library, path).header?.root, 'description') : undefined;
  const limit = skillSchema.properties?.description?.maxLength;
  if (entry?.value.kind !== 'scalar' || limit === undefined) return undefined;
  const length = countCodePoints(scalarAt(entry.value)?.text.trim() ?? '');
  return {
    offset: entry.key.span.end + Number(library.files.read(path).text[entry.key.span.end] === ':'),
    label: `${formatNumber(length)}/${formatNumber(limit)}${length > limit ? ' too long' : ''}`,
    tooltip: `The description has ${count(length, 'character')}; the specification allows ${formatNumber(limit)}.`,
  };
}

export interface Lens {
  readonly title: string;
  readonly tooltip?: string;
  readonly action?: 'preview' | 'hosts' | 'test' | 'sync';
  /** The title says nothing by itself, so the lens is useless where its action cannot run. */
  readonly isButton?: boolean;
}

export interface Lenses {
  /** By default, the top of the file. */
  readonly span?: Span;
  readonly target: { readonly kind: 'skill' | 'bundle' | 'agent'; readonly path: string; readonly name: string };
  readonly lenses: readonly Lens[];
}

export const BUTTONS: readonly Lens[] = [
  { title: 'Preview', tooltip: 'Show what the model sees', action: 'preview', isButton: true },
  { title: 'Test', tooltip: 'See whether a model activates it for a request', action: 'test', isButton: true },
];

export function hasLenses(library: Library, path: string): boolean {
  if (library.files.read(path).problem) return false;
  // A file that was never saved cannot be selected yet.
  return (
    (isSkillFile(library, path) || bundleRootOf(library, path) !== undefined) && library.files.facts(path) !== undefined
  );
}

export function lensesOf(library: Library, path: string, countTokens: TokenCounter): Lenses {
  const cost = (title: string): Lens => ({ title, tooltip: TOKEN_NOTE, action: 'preview' });
  if (!isSkillFile(library, path)) {
    const { skills, tokens } = bundleCost(library, path, countTokens);
    const summary = cost(`${count(skills.length, 'skill')}, ~${count(tokens, 'token')} always`);
    return {
      target: { kind: 'bundle', path, name: bundleAt(library, path).name ?? '' },
      lenses: [summary, ...BUTTONS],
    };
  }
  const tokens = skillCost(library, path, countTokens);
  const costs = tokens
    ? [cost(`~${count(tokens.always, 'token')} always, ~${formatNumber(tokens.onActivation)} on use`)]
    : [];
  return {
    target: { kind: 'skill', path, name: skillAt(library, path).name },
    lenses: [...costs, verdictLens(library, path), ...BUTTONS],
  };
}

function verdictLens(library: Library, path: string): Lens {
  const targets = targetHostsOf(library, path);
  const judged = (targets.length > 0 ? targets : hosts)
    .map((host) => ({ host, ...fateOf(library, host, path) }))
    .filter(({ arrival }) => targets.length > 0 || arrival.miss?.cause !== 'elsewhere');
  const having = (...verdicts: string[]) =>
    judged.filter(({ verdict }) => verdicts.includes(verdict)).map(({ host }) => host);
  const [loading, altered, refusing] = [having('loads'), having('altered'), having('skipped', 'fatal')];
  const some = (group: readonly Host[]) => {
    if (group.length <= 2) return titlesOf(group);
    return group.length === judged.length ? `all ${group.length} hosts` : count(group.length, 'host');
  };
  const clauses = [
    loading.length > 0 && `loads on ${some(loading)}`,
    altered.length > 0 && `altered on ${some(altered)}`,
    refusing.length > 0 && `does not load on ${some(refusing)}`,
  ];
  const title = clauses.filter(Boolean).join('; ');
  const reasons = judged.flatMap(({ host, reasons: [reason] }) => (reason ? `${host.title}: ${reason.message}` : []));
  // Those on its neighbours would have every keystroke wait for the catalog.
  const remarks = (targets.length > 0 ? judged : []).flatMap((fate) =>
    ownRemarks(library, fate.host, fate).map(({ message }) => `* ${fate.host.title}: ${message}`),
  );
  return {
    title: title.charAt(0).toUpperCase() + title.slice(1) + (remarks.length > 0 ? '*' : ''),
    tooltip: [...reasons, ...remarks].join('\n') || 'Compare the hosts',
    action: 'hosts',
  };
}
