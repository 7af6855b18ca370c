// Skill text inside the Markdown of a hover or a completion, where it must stay text.

/** The files that Markdown can show as a picture. */
export const IMAGE = /\.(png|jpe?g|gif|webp|svg|bmp|ico)$/i;

/** One paragraph, cut at `most` characters. */
export function asText(text: string, most = 1024): string {
  const line = text
    .slice(0, most * 4)
    .replace(/\s+/g, ' ')
    .trim();
  const cut = line.length > most ? `${line.slice(0, most - 1).toWellFormed()}…` : line;
  // Every ASCII sign is escaped, which also keeps a bare address from becoming a link.
  return cut.replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

export function asCode(text: string): string {
  const line = text.replace(/\s+/g, ' ');
  const ticks = '`'.repeat(longestTickRun(line) + 1);
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `\`${line}\``;
}

export function asFence(text: string, language: string): string {
  const ticks = '`'.repeat(Math.max(3, longestTickRun(text) + 1));
  return `${ticks}${language.replace(/\W/g, '')}\n${text}\n${ticks}`;
}

function longestTickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}
