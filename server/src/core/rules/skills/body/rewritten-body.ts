import { groupBy } from '../../../base/groups.js';
import type { Span } from '../../../base/text.js';
import { quote } from '../../../base/wording.js';
import { entryOf } from '../../../documents/yaml-tree.js';
import { commandsIn } from '../../../hosts/assistants/claude-code/body.js';
import { claudeCode } from '../../../hosts/assistants/claude-code/index.js';
import type { Host } from '../../../hosts/host.js';
import { titlesOf } from '../../../hosts/index.js';
import type { Skill } from '../../../index/skills.js';
import { judgeSkill, skillContext } from '../../../index/targets.js';
import { regionIn } from '../../../project/pages.js';
import { defineRule, type RuleContext, unsafeFix } from '../../rule.js';
import { exampleSkill } from '../examples.js';
import { realTargetsOf } from '../objections.js';
import { isInSamePlugin } from '../references/pages.js';
import { hereToo, idsOf, lineAround } from '../reporting.js';
import { isShownCommand } from '../shown-commands.js';

const counting = (field: string) =>
  exampleSkill({ folder: '.claude/skills/pdf', body: `List the fields with \`awk '{print ${field}}' fields.txt\`.` });

export const rewrittenBody = defineRule({
  id: 'rewritten-body',
  severity: 'warning',
  summary: 'A target host substitutes text in the body that was not meant as a placeholder.',
  why: "Some hosts replace `$1` with an argument wherever it stands, in an `awk` program or a price too, and run a command after `!` even where the skill only shows that syntax. A `$1` that reads as one of the skill's own arguments is left alone. So is code with only `$3` and above, which takes four arguments to corrupt. Code with only `$2` is info. So are, in a plugin, a price in prose or above `$5`, and sample code that is not for the shell.",
  example: { bad: counting('$1'), good: counting('\\$1') },
  skill(context, skill) {
    const { library, path, text } = context;
    const substituting = realTargetsOf(library, path).filter((host) => host.placeholders?.length);
    const suspects = substituting.length > 0 ? suspectsIn(context, skill) : [];
    if (suspects.length === 0) return;
    const probes = substituting.flatMap((host) => probeOf(context, host, skill) ?? []);
    const rewriters = new Map<string, typeof probes>();
    const commandStarts = new Set(commandsIn(text, skill.header?.bodyStart).map(({ span }) => span.start));
    const rewriting = ({ written, span }: Suspect) => {
      const known =
        rewriters.get(written) ??
        probes.filter(
          ({ host, show }) => !show(written).includes(written) || (written.startsWith('!') && runsCommands(host)),
        );
      rewriters.set(written, known);
      // Claude Code passes over what stands in inline code.
      const isPassedOver = written.startsWith('!') && !commandStarts.has(span.start);
      return known.filter(({ host }) => host !== claudeCode || !isPassedOver);
    };
    const accidents = suspects.filter((suspect) => rewriting(suspect).length > 0);
    // One habit is one mistake, however often it occurs.
    for (const [kind, group] of groupBy(accidents, (suspect) => accidentOf(context, skill, suspect) ?? '')) {
      // `$3` is replaced only by a fourth argument, and few calls have so many.
      const fewest = kind === 'parameter' ? Math.min(...group.map(argumentsToReplace)) : 0;
      if (kind === '' || fewest > MOST_LIKELY_ARGUMENTS + 1) continue;
      const first = group.find((suspect) => argumentsToReplace(suspect) === fewest) ?? group[0];
      const others = group.filter((suspect) => suspect !== first);
      const hosts = [...new Set(group.flatMap(rewriting))].map(({ host }) => host);
      const canEscape = rewriting(first).every(({ show }) => show(`\\${first.written}`).includes(first.written));
      const edits = group.map(({ span: { start } }) => ({ span: { start, end: start }, text: '\\' }));
      const outcome =
        kind === 'command' ? 'is taken for a command to run' : 'is replaced when the skill is given arguments';
      // A plugin's skills are often published for other hosts too, where the escape would mar a sentence or a sample.
      const isRarelyHit =
        kind === 'price' && group.every((suspect) => argumentsToReplace(suspect) > LONGEST_LIKELY_REQUEST);
      const isInProse =
        kind === 'price' &&
        !group.some(
          ({ span }) => text[lineAround(text, span.start).start] === '|' && !regionIn(library, path, span.start),
        );
      const isShown =
        isRarelyHit ||
        isInProse ||
        (kind === 'parameter' && group.every((suspect) => isInSampleCode(context, suspect)));
      context.report({
        span: first.span,
        severity:
          fewest > MOST_LIKELY_ARGUMENTS || (isShown && isInSamePlugin(library, skill.folder, path))
            ? 'info'
            : 'warning',
        message: `On ${titlesOf(hosts)}, ${quote(first.written)} ${outcome}${others.length > 0 ? ` (and ${others.length} more)` : ''}`,
        hosts: idsOf(hosts),
        related: hereToo(path, others),
        // Unsafe, because hosts that substitute nothing show the backslash.
        fixes: canEscape ? [unsafeFix('Escape with a backslash', { kind: 'edit', file: path, edits })] : [],
      });
    }
  },
});

const MOST_LIKELY_ARGUMENTS = 2;
/** In words, each of which is an argument. */
const LONGEST_LIKELY_REQUEST = 6;

/** Code for the user's project, such as SQL, which the model adapts. A command it runs as it stands. */
function isInSampleCode({ library, path, text }: RuleContext, { span }: Suspect): boolean {
  const language = regionIn(library, path, span.start)?.info ?? '';
  const before = text.slice(lineAround(text, span.start).start, span.start);
  return !SHELL.test(language) && !TAKES_PARAMETERS.test(before);
}

export const TAKES_PARAMETERS = /\b(awk|sed|perl)\b/;
const SHELL = /^(bash|sh|shell|zsh|console|text|txt|!)?$/;

function argumentsToReplace({ written }: Suspect): number {
  return Number.parseInt(written.slice(1), 10) + 1;
}

/** No preview runs a command, so asking the host would show no change. */
function runsCommands({ placeholders = [] }: Host): boolean {
  return placeholders.some(({ text }) => text.startsWith('!`'));
}

/** More words than that are a request in prose, which hosts pass on whole. */
const SAMPLE_ARGUMENTS = 'a b c d e f g h i j';

/** Asks the host itself what it shows the model for a piece of a body. */
function probeOf({ library, path }: RuleContext, host: Host, { folder }: Skill) {
  const context = skillContext(library, host, path);
  const { reading } = judgeSkill(library, host, path, context);
  if (reading.outcome !== 'loaded') return undefined;
  const view = host.present([reading], { ...context, workingFolder: folder, bundleInstructions: [] });
  const show = (piece: string) => view.invoke?.({ ...reading, body: `Say ${piece} now` }, SAMPLE_ARGUMENTS) ?? piece;
  return show('Sample').includes('Sample') ? { host, show } : undefined;
}

interface Suspect {
  readonly written: string;
  readonly span: Span;
}

const MOST_SUSPECTS = 2000;

function suspectsIn({ text }: RuleContext, { header }: Skill): Suspect[] {
  if (!text.includes('!`') && !(text.includes('$') && /\$\d/.test(text))) return [];
  const bodyStart = header?.bodyStart ?? 0;
  const pattern = /(?<!\\)\$\d{1,20}(?:[.,]\d{1,20}|[a-z]\w{0,20})?|(?<=\s)!`[^`\n]{1,200}`/gi;
  return [...text.slice(bodyStart).matchAll(pattern)].slice(0, MOST_SUSPECTS).map(({ 0: written, index }) => ({
    written,
    span: { start: bodyStart + index, end: bodyStart + index + written.length },
  }));
}

export const PRICE =
  /^\$\d+([.,]\d|[kmb]\b|\+|\/(mo|month|y|year|h|day|user|seat)|\s?[-–]\s?\$?\d| (per|each|a month))/i;

/** What the author meant instead of a placeholder, if anything. */
function accidentOf(
  { library, path, text }: RuleContext,
  skill: Skill,
  { written, span }: Suspect,
): 'command' | 'price' | 'parameter' | undefined {
  if (written.startsWith('!')) return isShownCommand(library, skill, span) ? 'command' : undefined;
  const { header } = skill;
  const region = regionIn(library, path, span.start);
  const line = lineAround(text, span.start);
  const [before, rest] = [text.slice(line.start, span.start), text.slice(span.start, line.end)];
  if (TAKES_PARAMETERS.test(before) || /[$`][A-Z]{1,2}$/.test(before)) return 'parameter';
  if (PRICE.test(rest)) return 'price';
  if (entryOf(header?.root, 'argument-hint') || entryOf(header?.root, 'arguments')) return undefined;
  if (region?.kind === 'fence') {
    // A command line may well take the skill's argument; a program has parameters of its own.
    return !SHELL.test(region.info ?? '') || /\w="?$/.test(before) ? 'parameter' : undefined;
  }
  const isPrice =
    /^\$([3-9]|\d\d)/.test(rest) || before.startsWith('|') || /\b(costs?|price[ds]?|pay|fee)\b/i.test(before);
  return isPrice ? 'price' : undefined;
}
