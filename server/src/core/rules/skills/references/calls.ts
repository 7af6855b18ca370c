// Tells from the words around `plugin:name` whether it is a call, and whether the reader is told to make it.
import { textOf } from '../../../base/text.js';
import type { QualifiedName } from '../../../index/called-names.js';
import { skillAt } from '../../../index/skills.js';
import { markdownAt, regionIn } from '../../../project/pages.js';
import type { RuleContext } from '../../rule.js';
import { lineAround } from '../reporting.js';
import { columnOver, isIllustration, isInLog, titlesOver } from './intent.js';

const CALLING = /(?<![\w.-])(skills?|sub-?agents?|agents?|subagent_type|invoke[sd]?|dispatch)\b/i;
const COMMIT_TYPE = /(feat|fix|chore|docs|refactor|test)(\([^)]*\))?!?: /.source;
const COMMIT_MESSAGE = new RegExp(String.raw`\bgit commit\b|^\W*${COMMIT_TYPE}`);
const FENCED_COMMIT_MESSAGE = new RegExp(String.raw`^.*\r?\n\s*${COMMIT_TYPE}`);
const RETIRED = /\b(no longer exists?|former(ly)?|(is|was|were|been)\W+(gone|removed|renamed|replaced|retired))\b/i;
const FORESEEN = /\b(future|planned|deferred|proposed|hypothetical|alternatives considered|not yet|roadmap)\b/i;
const IDLE_COLUMN = /^\W*(examples?|old|former|previous|legacy|deprecated|removed|before|was)\b/i;
const STAND_IN = /^(name|skill|command|agent|(my|your|some)-.*|.*-name|x+|foo|something)$/i;

export function isCall({ library, path, text }: RuleContext, { pluginSpan, name, span }: QualifiedName): boolean {
  // The header's names have rules of their own.
  if (span.start < (skillAt(library, path).header?.bodyStart ?? 0) || STAND_IN.test(name)) return false;
  const line = lineAround(text, span.start);
  const [before, after] = [text.slice(line.start, pluginSpan.start), text.slice(span.end, line.end)];
  const region = regionIn(library, path, span.start);
  if (isIllustration(before) || region?.kind === 'comment') return false;
  if (region?.kind === 'fence' && FENCED_COMMIT_MESSAGE.test(text.slice(region.span.start, span.start))) return false;
  // A key in a namespace, as in `office:state:*`, or the host and port of an address.
  if (/^:[*<{$]/.test(after) || before.endsWith('//') || COMMIT_MESSAGE.test(before)) return false;
  if (isInLog(text, span.start)) return false;
  if (RETIRED.test(textOf(text, line)) || IDLE_COLUMN.test(columnOver({ text, span }))) return false;
  if (!before.endsWith('/') && !CALLING.test(before.slice(-40)) && !CALLING.test(after.slice(0, 15))) return false;
  const titles = titlesOver(markdownAt(library, path), span.start).join('\n');
  return !FORESEEN.test(`${titles} ${before.split('. ').at(-1)} ${after.split('. ')[0]}`);
}

const ORDER =
  /\b((re-?)?run|use|using|invoke|call|try|dispatch|spawn|launch|start|load|see|then|execute|follow|type|enter|requires?|needs?|via|with|to|subagent_type)\b(\W+\w+){0,3}\W*$|\b(Skill|Task|Agent)\(\W*(\w+\W+)?$/i;
/** An order in another language cannot be told from other prose. */
const ENGLISH = /\b(the|if|or|is|of|and|that|they|their|it|has)\b/i;
const OPTIONAL = /\bif (it is |it's )?(installed|not (installed|available))\b/i;
const QUOTED_THOUGHT = /["“]I\b[^"”]*$/;
const OPENS_ITEM = /(^|[|:→])[\W\d]*$/;

/** The reader is told to call it, or is offered it in a list. Other prose may well speak of a wrong name. */
export function isOrdered({ library, path, text }: RuleContext, start: number): boolean {
  const line = lineAround(text, start, 80);
  const before = text.slice(line.start, start);
  if (OPTIONAL.test(textOf(text, line)) || QUOTED_THOUGHT.test(before)) return false;
  // A table in a fence is a sample of a report.
  if (before.startsWith('|') && regionIn(library, path, start)?.kind === 'fence') return false;
  return ORDER.test(before) || OPENS_ITEM.test(before) || !ENGLISH.test(before);
}
