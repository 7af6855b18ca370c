// Whole skill files, where no ranges are needed. Only this module calls gray-matter, whose defaults run `---js`
// front matter as code and remember every input for ever.
import matter from 'gray-matter';
import { parse } from 'yaml';
import { spellHeader } from './header-spelling.js';

export interface SkillParts {
  readonly fields: Readonly<Record<string, unknown>>;
  readonly body: string;
}

function refuse(): never {
  throw new Error('A header is YAML.');
}

const SAFE = {
  language: 'yaml',
  engines: {
    yaml: { parse: (text: string) => parse(text, { logLevel: 'error' }), stringify: spellHeader },
    javascript: refuse,
  },
};

/** The text of a SKILL.md. Fields keep their order, and undefined ones are left out. */
export function writeSkill({ fields, body }: SkillParts): string {
  // As an object, because gray-matter would look for a header in a string.
  return matter.stringify({ content: body }, fields, SAFE);
}

/** Undefined unless the text starts with a closed header that is a YAML mapping. */
export function splitSkill(text: string): SkillParts | undefined {
  // gray-matter takes any line that starts with three dashes for a delimiter, and needs no closing one.
  const closer = text.indexOf('\n---');
  const isDelimited = /^\ufeff?---\r?\n/.test(text) && closer > 0 && /^(\r?\n|$)/.test(text.slice(closer + 4));
  if (!isDelimited) return undefined;
  try {
    const { data, content } = matter(text.replaceAll('\r\n', '\n'), SAFE);
    return data && typeof data === 'object' && !Array.isArray(data) ? { fields: data, body: content } : undefined;
  } catch {
    return undefined;
  }
}
