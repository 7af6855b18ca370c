// Codex's catalog budget. A line costs a token for every four bytes, its line end included.

export interface Line {
  /** The bytes of the line without a description. */
  readonly bareBytes: number;
  /** By code point. */
  readonly description: readonly string[];
}

export function bytesIn(text: string): number {
  return Buffer.byteLength(text);
}

export function tokensFor(bytes: number): number {
  return Math.ceil(bytes / 4);
}

/**
 * How many characters of its description each line keeps; undefined for a line that is left out. Characters are dealt
 * to the descriptions in turn, so the long ones end up cut to about the same length.
 */
export function deal(lines: readonly Line[], limit: number): { kept: (number | undefined)[]; used: number } {
  let used = 0;
  const hands = lines.map(({ bareBytes, description }) => {
    const cost = tokensFor(bareBytes + 1);
    if (used + cost > limit) return undefined;
    used += cost;
    // A description brings the space that follows it.
    return { description, kept: 0, bytes: bareBytes + 2, cost };
  });
  let open = hands.includes(undefined) ? [] : hands;
  while (open.length > 0) {
    open = open.filter((hand) => {
      const character = hand?.description[hand.kept];
      if (!hand || !character) return false;
      const bytes = hand.bytes + bytesIn(character);
      const more = tokensFor(bytes) - hand.cost;
      if (used + more > limit) return false;
      used += more;
      Object.assign(hand, { kept: hand.kept + 1, bytes, cost: hand.cost + more });
      return true;
    });
  }
  return { kept: hands.map((hand) => hand?.kept), used };
}
