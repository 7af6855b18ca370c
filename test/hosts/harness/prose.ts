// A host's fixed prose is restated in our words, so it is set aside; all that lies around it must be the same.

const escapeRegExp = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** True when `real` is `ours` with each restated part replaced by other words of about the same length. */
export function sameButForProse(ours: string, real: string, restated: readonly string[]): boolean {
  if (ours === real) return true;
  const used = restated.filter((part) => part && ours.includes(part)).sort((a, b) => b.length - a.length);
  if (used.length === 0) return false;
  const pieces = ours.split(new RegExp(`(${used.map(escapeRegExp).join('|')})`));
  let ends = [0];
  pieces.forEach((piece, index) => {
    if (index % 2 === 0) {
      ends = ends.filter((at) => real.startsWith(piece, at)).map((at) => at + piece.length);
      return;
    }
    const slack = Math.max(20, Math.round(piece.length * 0.3));
    const lengths = Array.from({ length: 2 * slack + 1 }, (_, step) => piece.length - slack + step);
    ends = [...new Set(ends.flatMap((at) => lengths.filter((length) => length > 0).map((length) => at + length)))];
  });
  return ends.includes(real.length);
}

/** A schema without its descriptions, which are prose. */
export function withoutDescriptions(schema: unknown): unknown {
  return JSON.parse(
    JSON.stringify(schema, (key, value) => (key === 'description' && typeof value === 'string' ? undefined : value)),
  );
}
