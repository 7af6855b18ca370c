// `spec` follows the specification's text. These are the places where the reference validator adds to it or misses it.
import type { Reading } from '../../../server/src/core/hosts/host.js';
import type { Observation } from '../harness/compare.js';

export function deliberateDifference({ input, real }: Observation, ours: Reading): string | undefined {
  const text = input.content.toString();
  const header = /^[\s\S]*?\n---/.exec(text)?.[0] ?? '';
  const errors = (real as { errors?: string[] }).errors ?? [];
  const allErrors = (pattern: RegExp) => errors.length > 0 && errors.every((error) => pattern.test(error));
  if (ours.outcome === 'loaded') {
    if (allErrors(/^Unexpected fields/)) return 'skills-ref refuses keys that the specification does not name';
    if (allErrors(/disallowed (JSONesque|anchor|tag)/)) return 'skills-ref refuses flow lists, anchors and tags';
    if (allErrors(/must start with/) && text.startsWith('\ufeff')) return 'skills-ref refuses a byte order mark';
    if (allErrors(/found character '\\t'/)) return 'skills-ref refuses tabs where YAML allows them';
    if (/[^\r\n]---/.test(header)) return 'skills-ref takes any "---" for the end of the header';
  } else if (real.outcome === 'loaded') {
    const [{ cause, key }] = ours.reasons;
    if (cause === 'unclosed-header' || (cause === 'invalid-yaml' && /[^\r\n]---|\n----/.test(text))) {
      return 'skills-ref takes any "---" for the end of the header';
    }
    if (cause === 'missing-field' && key === 'compatibility') return 'skills-ref accepts an empty compatibility';
    if (cause === 'invalid-yaml' && /: ["'][^"'\n]*\n[^\s:]+ /.test(header)) {
      return 'skills-ref accepts an unindented line inside quotes, which YAML forbids';
    }
  }
  return undefined;
}
