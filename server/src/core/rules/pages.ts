// A rule's page, for docs/rules and `skillglass explain`.
import { parseFixture } from './fixture.js';
import type { Rule } from './rule.js';

const FACTS: Record<string, string> = {
  executable: 'executable',
  bom: 'saved with a byte order mark',
  crlf: 'saved with CRLF line ends',
  latin1: 'saved as Latin-1',
};

export function rulePage({ id, severity, summary, why, example }: Rule): string {
  const level =
    severity === 'off'
      ? `Off by default. Switch it on with \`rules: { ${id}: info }\` in skillglass.yaml.`
      : `Default level: ${severity}.`;
  const parts = [
    `# ${id}`,
    summary,
    level,
    why.trim(),
    '## Flagged',
    showFiles(example.bad),
    '## Fine',
    showFiles(example.good),
  ];
  return `${parts.join('\n\n')}\n`;
}

export function ruleIndex(rules: readonly Rule[]): string {
  const rows = rules.map(
    ({ id, severity, summary }) => `| [${id}](${id}.md) | ${severity} | ${summary.replaceAll('|', '\\|')} |`,
  );
  const intro =
    'Each page is generated from its rule by `npm run docs`. [Configuration](../configuration.md) says how to change a level or silence one finding.';
  return `${['# Rules', '', intro, '', '| Rule | Level | Finds |', '|---|---|---|', ...rows.sort()].join('\n')}\n`;
}

function showFiles(fixture: string): string {
  const shown = parseFixture(fixture).map(({ path, text, fact, linkTarget }) => {
    if (linkTarget) return `\`${path}\` is a symlink to \`${linkTarget}\`.`;
    const title = `\`${path}\`${fact ? `, ${FACTS[fact]}` : ''}`;
    if (text.trim() === '') return `${title}.`;
    const fence = '`'.repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
    return `${title}:\n\n${fence}${/\.(\w+)$/.exec(path)?.[1] ?? ''}\n${abridge(text.trimEnd())}\n${fence}`;
  });
  return shown.join('\n\n');
}

/** An example of a size limit is too long to read, and one of an invisible character would show nothing. */
function abridge(text: string): string {
  const lines = text
    .split('\n')
    .map((line) => (line.length > 160 ? `${line.slice(0, 120)}… (${line.length} characters)` : line));
  const kept = lines.length > 40 ? [...lines.slice(0, 12), `… (${lines.length} lines)`] : lines;
  return kept
    .join('\n')
    .replace(/\p{Cf}/gu, (char) => `<U+${char.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}>`);
}
