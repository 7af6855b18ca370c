import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

/** The pages ship in the package, beside dist/, so they open offline and match the version in use. */
export function rulePageUri(rule: string): string {
  return pathToFileURL(join(import.meta.dirname, '..', 'docs', 'rules', `${rule}.md`)).href;
}
