import { type Region, regionAt } from '../../../documents/markdown.js';
import { entryOf } from '../../../documents/yaml-tree.js';
import type { Host } from '../../../hosts/host.js';
import { markdownAt } from '../../../library/references.js';
import type { Skill } from '../../../library/skills.js';
import { hostContextAt, judgeSkill } from '../../../library/targets.js';
import type { Span } from '../../../text.js';
import { quote } from '../../../wording.js';
import { defineRule, type RuleContext, unsafeFix } from '../../rule.js';
import { exampleSkill } from '../examples.js';
import { realTargetsOf } from '../objections.js';
import { groupBy, idsOf, lineAround, MOST_RELATED, reportEach, titlesOf } from '../reporting.js';

const counting = (field: string) =>
  exampleSkill({ folder: '.claude/skills/pdf', body: `List the fields with \`awk '{print ${field}}' fields.txt\`.` });

export const rewrittenBody = defineRule({
  id: 'rewritten-body',
  severity: 'warning',
  summary: 'A target host substitutes text in the body that was not meant as a placeholder.',
  why: "Some hosts replace `$1` with an argument wherever it stands, in an `awk` program or a price too, and run a command after `!` even where the skill only shows that syntax. A `$1` that reads as one of the skill's own arguments is left alone.",
  example: { bad: counting('$1'), good: counting('\\$1') },
  skill(context, skill) {
    const { library, path, text } = context;
    const substituting = realTargetsOf(library, path).filter((host) => host.placeholders?.length);
    if (substituting.length === 0 || !/\$\d|!`/.test(text)) return;
    const probes = substituting.flatMap((host) => probeOf(context, host, skill) ?? []);
    const groups = [...groupBy(suspectsIn(context, skill), ({ written }) => written).values()].slice(0, 200);
    const found = groups.flatMap((group) => {
      const rewriting = probes.filter(({ show }) => !show(group[0].written).includes(group[0].written));
      const accidents = rewriting.length > 0 ? group.filter((suspect) => suspect.isAccident()) : [];
      return accidents[0] ? { first: accidents[0], accidents, rewriting } : [];
    });
    reportEach(context, found, ({ first: { written, span }, accidents, rewriting }) => {
      const hosts = rewriting.map(({ host }) => host);
      const canEscape = rewriting.every(({ show }) => show(`\\${written}`).includes(written));
      const edits = accidents.map(({ span: { start } }) => ({ span: { start, end: start }, text: '\\' }));
      const outcome = written.startsWith('$')
        ? 'is replaced when the skill is given arguments'
        : 'is taken for a command to run';
      return {
        span,
        message: `On ${titlesOf(hosts)}, ${quote(written)} ${outcome}`,
        hosts: idsOf(hosts),
        related: accidents
          .slice(1, MOST_RELATED + 1)
          .map((other) => ({ file: path, span: other.span, message: 'Here too' })),
        // Unsafe, because hosts that substitute nothing show the backslash.
        fixes: canEscape ? [unsafeFix('Escape it with a backslash', { kind: 'edit', file: path, edits })] : [],
      };
    });
  },
});

/** More words than that are a request in prose, which hosts pass on whole. */
const SAMPLE_ARGUMENTS = 'a b c d e f g h i j';

/** Asks the host itself what it shows the model for a piece of a body. */
function probeOf({ library, path }: RuleContext, host: Host, { folder }: Skill) {
  const context = hostContextAt(library, host, folder);
  const { reading } = judgeSkill(library, host, path, context);
  if (reading.outcome !== 'loaded') return undefined;
  const view = host.present([reading], { ...context, workingFolder: folder, bundleInstructions: [] });
  const show = (piece: string) => view.invoke?.({ ...reading, body: `Say ${piece} now` }, SAMPLE_ARGUMENTS) ?? piece;
  return show('Sample').includes('Sample') ? { host, show } : undefined;
}

interface Suspect {
  readonly written: string;
  readonly span: Span;
  isAccident(): boolean;
}

function suspectsIn({ library, path, text }: RuleContext, { header }: Skill): Suspect[] {
  const bodyStart = header?.bodyStart ?? 0;
  const takesArguments = ['argument-hint', 'arguments'].some((key) => entryOf(header?.root, key));
  const pattern = /(?<!\\)\$\d+(?:[.,]\d+|[a-z]\w*)?|(?<=\s)!`[^`\n]{1,200}`/gi;
  return [...text.slice(bodyStart).matchAll(pattern)].map(({ 0: written, index }) => {
    const span = { start: bodyStart + index, end: bodyStart + index + written.length };
    const isAccident = () => {
      const region = regionAt(markdownAt(library, path), span.start);
      if (written.startsWith('!')) return region?.kind === 'code' || /^(md|markdown)$/i.test(region?.info ?? '');
      return isLiteralDollar(text, span, region, takesArguments);
    };
    return { written, span, isAccident };
  });
}

function isLiteralDollar(text: string, span: Span, region: Region | undefined, takesArguments: boolean): boolean {
  const line = lineAround(text, span.start);
  const [before, rest] = [text.slice(line.start, span.start), text.slice(span.start, line.end)];
  const isPrice =
    /^\$\d+([.,]\d|[kmb]\b|\+|\/(mo|month|y|year|h|day|user|seat)|\s?[-–]\s?\$?\d| (per|each|a month))/i.test(rest);
  if (isPrice || /\b(awk|sed|perl)\b/.test(before)) return true;
  if (takesArguments) return false;
  // A command line may well take the skill's argument; a program has parameters of its own.
  if (region?.kind === 'fence')
    return !/^(bash|sh|shell|zsh|console|!)?$/.test(region.info ?? '') || /=["{]?$/.test(before);
  return /^\$([3-9]|\d\d)/.test(rest) || before.startsWith('|') || /\b(costs?|price[ds]?|pay|fee)\b/i.test(before);
}
