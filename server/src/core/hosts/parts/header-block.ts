// The ways in which hosts cut a file into header and body.
import type { Reason, RefusedSkill, SkillFile } from '../host.js';

export interface Split {
  readonly block: string;
  readonly body: string;
}

/** The text as a host sees it when its decoder keeps the byte order mark. */
export function withBom(file: SkillFile): string {
  return file.hasBom ? `\ufeff${file.text}` : file.text;
}

/** `pattern` captures the block; the body is all that follows the match. */
export function splitBy(pattern: RegExp, text: string): Split | undefined {
  const match = pattern.exec(text);
  return match ? { block: match[1] ?? '', body: text.slice(match.index + match[0].length) } : undefined;
}

/** Ends the block at the next `---` anywhere, even inside a value. */
export function splitAtAnyDashes(text: string): Split | undefined {
  return splitBy(/^---([\s\S]*?)---/, text);
}

/** Why a host found no header in `text`, which is the text as that host sees it. */
export function whyNoHeader(text: string): Reason {
  if (/^\ufeff\s*---/.test(text)) return { cause: 'bom', message: 'the file starts with a byte order mark' };
  if (/^\s+---/.test(text)) return { cause: 'text-before-header', message: 'the header does not start the file' };
  if (!text.startsWith('---')) return { cause: 'no-header', message: 'the file has no header' };
  if (/^---[ \t]*\r(?!\n)/.test(text))
    return { cause: 'line-ends', message: 'its lines end in a carriage return alone' };
  if (!/\n---[ \t]*\r?(\n|$)/.test(text)) return { cause: 'unclosed-header', message: 'the header is never closed' };
  if (/^---[ \t]+\r?$/m.test(text)) return { cause: 'delimiter-spacing', message: 'spaces follow a "---" line' };
  if (text.includes('\r')) return { cause: 'line-ends', message: 'its lines end in CRLF' };
  return { cause: 'no-header', message: 'the header is empty or its "---" lines are malformed' };
}

export function skipped(file: SkillFile, ...reasons: Reason[]): RefusedSkill {
  return { outcome: 'skipped', file, reasons };
}

/** Why `block`, as `splitAtAnyDashes` cut it from `text`, is not the whole header. Undefined when it is. */
export function whyEndsEarly(text: string, block: string): Reason | undefined {
  if (/[\r\n]$/.test(block)) return undefined;
  if (!/[\r\n]---/.test(text.slice(block.length + 3))) return whyNoHeader(text);
  const key = [...block.matchAll(/^([\w-]+):/gm)].at(-1)?.[1];
  const message = `the header ends early, at a "---" inside ${key ? `"${key}"` : 'it'}`;
  return { cause: 'dashes-in-value', key, message };
}
