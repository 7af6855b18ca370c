// What a skill or bundle costs in tokens, on the host that a preview would show.
import type { Library } from '../library/library.js';
import { offer } from '../library/offer.js';
import { select } from '../library/selection.js';
import { dirname } from '../paths.js';
import { preview } from '../views/preview.js';
import type { TokenCounter } from '../views/tokens.js';

const setOf = (library: Library, path: string) => select(library, { folder: dirname(path), selectors: [path] });

/** Undefined for a skill that the host does not load. */
export function skillCost(library: Library, path: string, countTokens: TokenCounter) {
  return preview(library, setOf(library, path), countTokens).skills[0]?.tokens;
}

/** `tokens` is the whole catalog, with the bundle's instructions. */
export function bundleCost(library: Library, path: string, countTokens: TokenCounter) {
  const set = setOf(library, path);
  return { skills: set.skills, host: set.host, tokens: countTokens(offer(library, set).view.catalog) };
}
