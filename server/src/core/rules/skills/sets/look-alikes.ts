// Finds the sets of words that may be nearly the same, without comparing all pairs. It runs on each keystroke in a
// description, so words are numbers here, and it allocates next to nothing.

/** For each rare word. It bounds the work when thousands of descriptions share a pattern. */
const MOST_COMPARED = 4;

let scratch = new Uint32Array(0);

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
 * Each item, of one word at least, that is alike to an earlier one, with that one. `areAlike` must imply `leastOverlap`: two sets that overlap
 * so much share one of their rarest words, so only those are indexed.
 */
export function lookAlikes<Item extends { readonly hashes: readonly number[] }>(
  items: readonly Item[],
  leastOverlap: number,
  areAlike: (item: Item, earlier: Item) => boolean,
): [Item, Item][] {
  const total = items.reduce((sum, { hashes }) => sum + hashes.length, 0);
  const size = 2 * total + 1;
  if (scratch.length < 4 * size) scratch = new Uint32Array(4 * size);
  scratch.fill(0, 0, 2 * size);
  const table = (index: number) => scratch.subarray(index * size, (index + 1) * size);
  // For each word, a chain of the items that have it among their rarest, newest first. Link 0 ends a chain.
  const [uses, firstLink, nextLink, itemOfLink] = [table(0), table(1), table(2), table(3)];
  for (const { hashes } of items) for (const hash of hashes) (uses[hash % size] as number)++;

  const pairs: [Item, Item][] = [];
  const ranks = new Float64Array(items.reduce((most, { hashes }) => Math.max(most, hashes.length), 0));
  let links = 0;
  items.forEach((item, number) => {
    let twin: Item | undefined;
    const wanted = Math.floor(item.hashes.length * (1 - leastOverlap) + 1.001);
    rankRarest(item.hashes, uses, wanted, ranks);
    for (let index = 0; index < wanted; index++) {
      const word = (ranks[index] as number) % size;
      let link = firstLink[word] as number;
      if (link > 0 && itemOfLink[link] === number) continue;
      firstLink[word] = ++links;
      nextLink[links] = link;
      itemOfLink[links] = number;
      for (let compared = 0; !twin && link > 0 && compared < MOST_COMPARED; compared++) {
        const earlier = items[itemOfLink[link] as number] as Item;
        if (areAlike(item, earlier)) twin = earlier;
        link = nextLink[link] as number;
      }
    }
    if (twin) pairs.push([item, twin]);
  });
  return pairs;
}

/** Puts the lowest ranks at the start of `ranks`, in order. A rank is a word's uses, then its number to settle ties. */
function rankRarest(hashes: readonly number[], uses: Uint32Array, wanted: number, ranks: Float64Array): void {
  ranks.fill(Number.POSITIVE_INFINITY, 0, wanted);
  for (const hash of hashes) {
    const word = hash % uses.length;
    const rank = (uses[word] as number) * uses.length + word;
    let place = wanted;
    for (; place > 0 && (ranks[place - 1] as number) > rank; place--) {
      if (place < wanted) ranks[place] = ranks[place - 1] as number;
    }
    if (place < wanted) ranks[place] = rank;
  }
}
