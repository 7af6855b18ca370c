// Kestra renders every text of a flow as a Pebble template. This is as much of that as can be known before a run.

export interface Rendering {
  /** What Kestra makes of the template. Expressions that need a running flow stay as written. */
  readonly text: string;
  /** It has such expressions. */
  readonly isDynamic: boolean;
  /** The first thing that would fail the task. */
  readonly fault?: TemplateFault;
}

export interface TemplateFault {
  readonly written: string;
  /** A clause that follows `written` in a message. */
  readonly problem: string;
  /** False where a plugin might supply what we do not know of. */
  readonly isCertain: boolean;
}

/** Kestra cuts raw blocks out with a Java pattern whose dot matches no line end, so one cannot span lines. */
const RAW = /\{%-*\s*raw\s*-*%\}([^\n\r\u0085\u2028\u2029]*?)\{%-*\s*endraw\s*-*%\}/y;
/** The opening tag takes the line end after it along, as no other does. */
const VERBATIM = /\{%\s*verbatim\s*%\}(?:\r?\n)?([\s\S]*?)\{%\s*endverbatim\s*%\}/y;
const STRING = /\{\{\s*(?:'([^'\\]*)'|"([^"\\#]*)")\s*\}\}/y;
const CLOSERS: Readonly<Record<string, string>> = { '{{': '}}', '{%': '%}', '{#': '#}' };
const TAGS = /^((end)?(if|for|block|filter|macro)|else|elseif|set)$/;
const VARIABLES = new Set(
  `envs execution files flow globals inputs item kestra labels outputs parent parents schedule task taskrun tasks
   trigger vars workerTaskrun workingDir true false null none`.split(/\s+/),
);

/** A short expression on one line is wrapped whole, for the reader's sake; otherwise only its opening brace is. */
const TO_PROTECT = /\{[{%#](?:(?!raw)[^{}\n\r\u0085\u2028\u2029]){0,120}\}\}?|\{(?=[{%#])/g;

/** A template that Kestra renders as exactly `text`. */
export function protect(text: string): string {
  return text.replace(TO_PROTECT, (found) => `{% raw %}${found}{% endraw %}`);
}

export function render(template: string): Rendering {
  const opener = /\{[{%#]/g;
  const faults: TemplateFault[] = [];
  let text = '';
  let copied = 0;
  let isDynamic = false;
  let hasTags = false;
  // Each search for an end that is not there reads far ahead, so only so many are made.
  let certainFaults = 0;

  for (let found = opener.exec(template); found && certainFaults < 100; found = opener.exec(template)) {
    const { 0: opening, index: start } = found;
    const literal = matchAt(template, start, [RAW, VERBATIM, STRING]);
    const closing = CLOSERS[opening] as string;
    const end = literal ? start + literal[0].length : template.indexOf(closing, start + 2) + 2;
    if (end < start + 2) {
      faults.push({ written: opening, problem: `is never closed by "${closing}"`, isCertain: true });
      certainFaults++;
      continue;
    }
    opener.lastIndex = end;
    if (literal || opening === '{#') {
      text += template.slice(copied, start) + (literal?.[1] ?? literal?.[2] ?? '');
      copied = end;
      continue;
    }
    const fault = faultIn(template.slice(start, end));
    if (fault) faults.push(fault);
    if (fault?.isCertain) certainFaults++;
    isDynamic ||= !fault;
    hasTags ||= opening === '{%';
  }
  // A tag may define a variable, or test that it is defined.
  const fault = faults.find(({ isCertain }) => isCertain) ?? (hasTags ? undefined : faults[0]);
  return { text: text + template.slice(copied), isDynamic, fault };
}

function faultIn(written: string): TemplateFault | undefined {
  const inside = written.slice(2, -2).replace(/^-|-$/g, '').trim();
  const word = /^\w*/.exec(inside)?.[0] ?? '';
  const fault = (problem: string, isCertain = true) => ({ written, problem, isCertain });
  if (written.startsWith('{%')) {
    if (word === 'raw') return fault('has no "{% endraw %}" on the same line');
    return TAGS.test(word) ? undefined : fault('is not a tag that Kestra can run');
  }
  if (/^($|[.#/>])/.test(inside)) return fault('is not an expression');
  const isUnknown = /^[a-z_][\w.]*$/i.test(inside) && !VARIABLES.has(word);
  return isUnknown ? fault('names no variable of a flow', false) : undefined;
}

function matchAt(text: string, offset: number, patterns: readonly RegExp[]): RegExpExecArray | undefined {
  for (const pattern of patterns) {
    pattern.lastIndex = offset;
    const match = pattern.exec(text);
    if (match) return match;
  }
  return undefined;
}
