import { packageFolder } from '../workspace/machine.js';
import { uriOf } from './uris.js';

/** The pages ship in the package, so they open offline and match the version in use. */
export function rulePageUri(rule: string): string {
  return uriOf(`${packageFolder}/docs/rules/${rule}.md`);
}
