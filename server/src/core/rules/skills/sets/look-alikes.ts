// Finds the sets of words that may be nearly the same, without comparing all pairs. It runs on each keystroke in a
// description, so words are numbers here, and it allocates next to nothing.

/** For each rare word. It bounds the work when thousands of descriptions share a pattern. */
const MOST_COMPARED = 4;

const HASHES = 2 ** 30;

/** Two words that share a number only cost a needless comparison. */
export function hashesOf(words: Iterable<string>): number[] {
  const hashes: number[] = [];
  for (const word of words) {
    let hash = 0x811c9dc5;
    for (let index = 0; index < word.length; index++) hash = Math.imul(hash ^ word.charCodeAt(index), 0x01000193);
    hashes.push(hash >>> 2);
  }
  return hashes;
}

/**
 * Each item that is alike to an earlier one, with that one. `areAlike` must imply `leastOverlap`: two sets that overlap
 * so much share one of their rarest words, so only those are indexed.
 */
export function lookAlikes<Item extends { readonly hashes: readonly number[] }>(
  items: readonly Item[],
  leastOverlap: number,
  areAlike: (item: Item, earlier: Item) => boolean,
): [Item, Item][] {
  const total = items.reduce((sum, { hashes }) => sum + hashes.length, 0);
  const uses = new Uint32Array(2 * total + 1);
  for (const { hashes } of items) for (const hash of hashes) (uses[hash % uses.length] as number)++;

  const holders = new Map<number, Item[]>();
  const pairs: [Item, Item][] = [];
  const ranks = new Float64Array(items.reduce((most, { hashes }) => Math.max(most, hashes.length), 0));
  for (const item of items) {
    let twin: Item | undefined;
    const wanted = Math.floor(item.hashes.length * (1 - leastOverlap) + 1.001);
    rankRarest(item.hashes, uses, wanted, ranks);
    for (let index = 0; index < wanted; index++) {
      const rank = ranks[index] as number;
      // Most rare words are used once.
      if (rank < 2 * HASHES) continue;
      const earlier = holders.get(rank % HASHES);
      twin ??= earlier?.find((other) => areAlike(item, other));
      if (!earlier) holders.set(rank % HASHES, [item]);
      else if (earlier.push(item) > MOST_COMPARED) earlier.shift();
    }
    if (twin) pairs.push([item, twin]);
  }
  return pairs;
}

/** Puts the lowest ranks at the start of `ranks`, in order. A rank is a word's uses, then its hash to settle ties. */
function rankRarest(hashes: readonly number[], uses: Uint32Array, wanted: number, ranks: Float64Array): void {
  ranks.fill(Number.POSITIVE_INFINITY, 0, wanted);
  for (const hash of hashes) {
    const rank = (uses[hash % uses.length] as number) * HASHES + hash;
    let place = wanted;
    for (; place > 0 && (ranks[place - 1] as number) > rank; place--) {
      if (place < wanted) ranks[place] = ranks[place - 1] as number;
    }
    if (place < wanted) ranks[place] = rank;
  }
}
