/**
 * Whether a `#` that YAML takes for a comment was meant as text. People put a space after a comment's mark, so without
 * one it is a tag or a number; with one, it is text only where the sentence cannot end.
 */
export function isMeantAsText(before: string, comment: string): boolean {
  if (/^#+[^\s#]/.test(comment)) return true;
  return (
    /^# (of|and|or)\b/.test(comment) ||
    /\b(the|an?|and|or|with|by|using|like|as|of)$/i.test(before.slice(-10).trimEnd())
  );
}
