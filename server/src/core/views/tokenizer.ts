// A bundle of its own, since the vocabulary takes a quarter of a second to load. Reach it through loadTokenCounter.
import { countTokens as countPiece } from 'gpt-tokenizer/encoding/o200k_base';

const asPlainText = { disallowedSpecial: new Set<string>() };

/** Merging is quadratic in the length of an unbroken run, so very long runs are counted in pieces. */
const LONG_RUN = /(\S{500}|\s{500})/;

export function countTokens(text: string): number {
  return text.split(LONG_RUN).reduce((sum, piece) => sum + countPiece(piece, asPlainText), 0);
}
