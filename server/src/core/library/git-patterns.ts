// Patterns in the form of .gitignore. The walk and the list of shareable files must read them alike.
import ignore, { type Ignore } from 'ignore';
import { relative } from '../paths.js';

export interface Patterns {
  readonly folder: string;
  readonly text: string;
  /** Most paths fail this one test, and are spared a test of each pattern. */
  readonly hint: RegExp;
  readonly matcher: Ignore;
}

export function compile(folder: string, text: string): Patterns {
  const matcher = ignore({ ignorecase: false, allowRelativePaths: true }).add(text);
  return { folder, text, hint: hintFor(text), matcher };
}

/** Finds the longest plain word of any pattern, which all that the pattern matches must hold. */
function hintFor(text: string): RegExp {
  const words = text.split(/\r?\n/).flatMap((line) => {
    if (line.startsWith('#') || line.trim() === '') return [];
    const plain = line.includes('\\') ? [] : line.replace(/\[.*/s, '').match(/[\w.~$-]+/g);
    return plain?.reduce((longest, word) => (word.length > longest.length ? word : longest), '') ?? '';
  });
  return new RegExp(words.length > 0 ? words.join('|').replace(/[.$]/g, '\\$&') : '[]');
}

export function matches(nearestFirst: readonly Patterns[], path: string, isFolder: boolean): boolean {
  for (const { folder, hint, matcher } of nearestFirst) {
    const inFolder = relative(folder, path);
    if (!hint.test(inFolder)) continue;
    const { ignored, unignored } = matcher.test(isFolder ? `${inFolder}/` : inFolder);
    if (ignored || unignored) return ignored;
  }
  return false;
}
