import type { Verdict } from '../core/hosts/verdict.js';
import { colours } from './terminal.js';

const PAINT = { loads: colours.green, altered: colours.yellow, skipped: colours.red, fatal: colours.magenta };

export function paintVerdict(verdict: Verdict): string {
  return PAINT[verdict](verdict);
}
