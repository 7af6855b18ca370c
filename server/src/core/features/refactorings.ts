import type { Change } from '../changes.js';
import type { Library } from '../library/library.js';
import type { Span } from '../text.js';

export interface Refactoring {
  /** An LSP code action kind, such as `refactor.extract`. */
  readonly kind: string;
  readonly title: string;
  readonly changes: readonly Change[];
}

export function refactoringsAt(_library: Library, _path: string, _span: Span): Refactoring[] {
  return [];
}
