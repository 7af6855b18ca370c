// Splits what a host sends into what the author wrote, what the host added or left out, and its restated prose.
import { diffLines, diffWordsWithSpace } from 'diff';

export interface Piece {
  readonly text: string;
  /** The pieces that are not `removed` make up exactly the text that was sent. */
  readonly mark?: 'added' | 'removed' | 'restated';
}

/** Comparing is quadratic in the number of changes. Past this many, the text is marked as changed whole. */
const MOST_CHANGES = 1500;

export function markChanges(written: string, sent: string): Piece[] {
  const own = written.replaceAll('\r\n', '\n').trim();
  // Most hosts wrap the text and leave it alone.
  const whole = [written.trim(), own].find((text) => sent.includes(text));
  if (whole !== undefined) {
    const at = sent.indexOf(whole);
    const around = (text: string): Piece => ({ text, mark: text.trim() ? 'added' : undefined });
    return [around(sent.slice(0, at)), { text: whole }, around(sent.slice(at + whole.length))].filter(
      ({ text }) => text,
    );
  }
  const limit = { maxEditLength: MOST_CHANGES };
  const changes = diffWordsWithSpace(own, sent, limit) ?? diffLines(own, sent, limit);
  if (!changes) return [{ text: sent, mark: 'added' }];
  return changes.flatMap(({ value: text, added, removed }): Piece[] => {
    if (!text.trim()) return removed ? [] : [{ text }];
    return [{ text, mark: added ? 'added' : removed ? 'removed' : undefined }];
  });
}

export function markRestated(pieces: readonly Piece[], restated: readonly string[]): Piece[] {
  const sent = pieces.map(({ text, mark }) => (mark === 'removed' ? '' : text)).join('');
  const isRestated = new Uint8Array(sent.length);
  for (const prose of restated.filter((text) => text.trim())) {
    for (let at = sent.indexOf(prose); at >= 0; at = sent.indexOf(prose, at + prose.length)) {
      isRestated.fill(1, at, at + prose.length);
    }
  }
  let offset = 0;
  return pieces.flatMap((piece) => {
    if (piece.mark === 'removed') return [piece];
    const flags = isRestated.subarray(offset, offset + piece.text.length);
    offset += flags.length;
    const parts: Piece[] = [];
    for (let start = 0; start < flags.length; ) {
      const next = flags.indexOf(flags[start] ? 0 : 1, start);
      const end = next < 0 ? flags.length : next;
      parts.push({ text: piece.text.slice(start, end), mark: flags[start] ? 'restated' : piece.mark });
      start = end;
    }
    return parts;
  });
}
