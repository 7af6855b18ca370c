// Header values as Java prints them, and as SnakeYAML writes them back for the harness's activation result.
import { UNPRINTABLE } from '../parts/strict-yaml.js';
import { SNAKEYAML } from '../parts/yaml-dialects.js';
import { isList, Mapping, resolvePlain, Typed, type Value } from '../parts/yaml-values.js';

/** `String.valueOf` of a scalar, on a machine whose time zone is UTC. */
export function javaText(value: Value): string {
  if (!(value instanceof Typed)) return String(value);
  const { kind, amount } = value;
  if (kind === 'integer') return /^[1-9]\d*$/.test(value.written) ? value.written : String(amount);
  if (kind === 'float') {
    const size = Math.abs(amount);
    const text = size >= 1e7 || (size > 0 && size < 1e-3) ? amount.toExponential() : String(amount);
    return text.replace(/^-?\d+(?=e|$)/, '$&.0').replace(/e\+?/, 'E');
  }
  const [weekday, day, month, year, time] = new Date(amount).toUTCString().replace(',', '').split(' ');
  return `${weekday} ${month} ${day} ${time} UTC ${year}`;
}

export function dumpYaml(fields: Readonly<Record<string, Value>>): string {
  return entriesText(Object.entries(fields), '');
}

function entriesText(entries: readonly (readonly [Value, Value])[], indent: string): string {
  const inner = `${indent}  `;
  const lines = entries.map(([key, value]) => {
    const start = `${indent}${nodeText(javaText(key), inner).trimEnd()}:`;
    if (isList(value) && value.length > 0) return `${start}\n${indent}${nodeText(value, indent)}`;
    return value instanceof Mapping && value.size > 0
      ? `${start}\n${inner}${nodeText(value, inner)}`
      : `${start} ${nodeText(value, inner)}`;
  });
  return lines.join('');
}

/** From the column where it starts to the end of its last line. */
function nodeText(value: Value, indent: string): string {
  if (value instanceof Mapping) {
    return value.size > 0 ? entriesText([...value], indent).slice(indent.length) : `{\n${indent}}\n`;
  }
  if (isList(value)) {
    const items = value.map((item) => `- ${nodeText(item, `${indent}  `)}`);
    return items.length > 0 ? items.join(indent) : `[\n${indent}]\n`;
  }
  if (typeof value === 'string') return stringText(value, indent);
  if (value instanceof Typed && (value.kind === 'date' || value.kind === 'time')) {
    return `${new Date(value.amount).toISOString().replace('.000', '')}\n`;
  }
  return `${javaText(value).replace('Infinity', '.inf').replace('NaN', '.NaN')}\n`;
}

const NEEDS_QUOTES = /^(?:[ #,[\]{}&*!|>'"%@`]|---|\.\.\.|[-?](?:[ \t]|$)|<<$)|:(?:[ \t]|$)|[ \t]#| $/;
const ESCAPES: Record<string, string> = { '\n': 'n', '\r': 'r', '\t': 't', '\u00a0': '_', '"': '"', '\\': '\\' };

function stringText(text: string, indent: string): string {
  if (UNPRINTABLE.test(text)) return `!!binary |-\n${indent}${Buffer.from(text).toString('base64')}\n`;
  const hasSpecials = /[\t\r]/.test(text);
  if (hasSpecials || (text.includes('\n') && / (?:\n|$)/.test(text))) {
    return `"${text.replace(/[\n\r\t\u00a0"\\]/g, (char) => `\\${ESCAPES[char]}`)}"\n`;
  }
  if (text.includes('\n')) {
    const chomping = !text.endsWith('\n') ? '-' : text === '\n' || text.endsWith('\n\n') ? '+' : '';
    const lines = text.replace(/\n$/, '').split('\n');
    return `|${/^[ \n]/.test(text) ? '2' : ''}${chomping}\n${lines.map((line) => `${line && indent + line}\n`).join('')}`;
  }
  const isPlain = !NEEDS_QUOTES.test(text) && resolvePlain(text, SNAKEYAML.float) === text;
  return isPlain ? `${text}\n` : `'${text.replaceAll("'", "''")}'\n`;
}
