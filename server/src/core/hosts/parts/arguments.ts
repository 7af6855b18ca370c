// What hosts do to a body when a skill is invoked with arguments, as in `/name args`.

const WORD = /(?:[^\s"'\\]|\\[\s\S]?|"(?:[^"\\]|\\[\s\S])*"|'[^']*'|["'])+/g;
const QUOTING = /\\([\s\S])|"((?:[^"\\]|\\[\s\S])*)"|'([^']*)'/g;

/** Words as a shell would quote them, but with nothing expanded. A quote that is never closed is a plain character. */
export function splitArguments(text: string): string[] {
  const unquote = (_: string, escaped?: string, double?: string, single?: string) =>
    escaped ?? double?.replace(/\\(["\\$`])/g, '$1') ?? single ?? '';
  return (text.match(WORD) ?? []).map((word) => word.replace(QUOTING, unquote));
}

export interface Substitution {
  /** Matches every placeholder, globally. */
  readonly pattern: RegExp;
  /** Gets a placeholder without its `$`. Undefined leaves it as written, and it then counts as no placeholder. */
  replacementOf(placeholder: string, words: readonly string[]): string | undefined;
}

/** The word that `1` or `ARGUMENTS[1]` stands for, counted from zero. */
export function wordFor(placeholder: string, words: readonly string[]): string | undefined {
  return words[Number(placeholder.replace(/\D/g, ''))];
}

/** One pass, so that arguments stay text. Arguments that no placeholder takes are appended. */
export function substituteArguments(body: string, argumentText: string, substitution: Substitution): string {
  const words = splitArguments(argumentText);
  let isTaken = false;
  const text = body.replace(substitution.pattern, (written) => {
    if (written.startsWith('\\')) return written.slice(1);
    const placeholder = written.slice(1);
    const value = placeholder === 'ARGUMENTS' ? argumentText : substitution.replacementOf(placeholder, words);
    isTaken ||= value !== undefined;
    return value ?? written;
  });
  return isTaken || !argumentText ? text : `${text}\n\nARGUMENTS: ${argumentText}`;
}
