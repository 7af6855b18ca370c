import { isFile } from '../../../base/files.js';
import { groupBy } from '../../../base/groups.js';
import { dirname, isInside, relative } from '../../../base/paths.js';
import { textOf } from '../../../base/text.js';
import { quote } from '../../../base/wording.js';
import { titlesOf } from '../../../hosts/index.js';
import { type Reference, referencesWhere } from '../../../index/references.js';
import { regionIn } from '../../../project/pages.js';
import { defineRule, type Fix, type RuleContext, safeFix } from '../../rule.js';
import { exampleSkill } from '../examples.js';
import { realTargetsOf } from '../objections.js';
import { idsOf, lineAround, reportEach } from '../reporting.js';
import { SCRIPT } from './unused-resource.js';

const running = (fact: string) =>
  `${exampleSkill({ body: 'Run `./scripts/fill.sh form.pdf`.' })}=== skills/pdf/scripts/fill.sh${fact}\n#!/bin/sh\n`;

export const scriptNotExecutable = defineRule({
  id: 'script-not-executable',
  severity: 'warning',
  summary: 'A script that the skill runs directly is not executable.',
  why: 'The command fails with "Permission denied". A script that is given to an interpreter, as in `python scripts/fill.py`, needs no such bit, even if a sentence also shows it without one. Nothing is reported on a file system that keeps none. `gh skill` installs no file as executable, so for that target every such script needs an interpreter.',
  example: { bad: running(''), good: running(' executable') },
  skill(context, { folder }) {
    const { library, path, text } = context;
    if (text.includes('chmod ')) return;
    const dropping = realTargetsOf(library, path).filter((host) => host.dropsModes);
    const isBlocked = (reference: Reference) =>
      reference.exists &&
      SCRIPT.test(reference.target) &&
      // Windows has no such bit.
      !/\.(ps1|bat|cmd)$/i.test(reference.target) &&
      isInside(folder, reference.target) &&
      standsAsCommand(text, reference) &&
      isFile(library.files, reference.target) &&
      (dropping.length > 0 || library.files.facts(reference.target)?.isExecutable === false);
    const runs = referencesWhere(library, path, isBlocked).filter(
      (reference) => isInCommand(context, reference) && !isAbbreviated(context, reference),
    );
    reportEach(context, [...groupBy(runs, ({ target }) => target).values()], ([{ span, target }]) => {
      const run = `${quote(relative(dirname(path), target), 200)} is run directly`;
      if (dropping.length > 0)
        return {
          span,
          message: `${run}, but ${titlesOf(dropping)} installs it as not executable`,
          hosts: idsOf(dropping),
        };
      return { span, message: `${run}, but is not executable`, fixes: [makingExecutable(target)] };
    });
  },
});

export function makingExecutable(file: string): Fix {
  return safeFix('Make the script executable', { kind: 'make-executable', file });
}

function standsAsCommand(text: string, { span }: Reference): boolean {
  const line = lineAround(text, span.start);
  const [before, after] = [text.slice(line.start, span.start), text.slice(span.end, line.end)];
  if (!/(^\s*(\$ )?|`|(&&|\$\() ?)"?$/.test(before)) return false;
  // The line above may name the interpreter.
  if (/\\\r?\n$/.test(text.slice(Math.max(0, line.start - 3), line.start))) return false;
  const hasArguments = /^"? [^\s#—–:(→]/.test(after) && !/^ - /.test(after);
  const isSpelledToRun =
    textOf(text, span).startsWith('./') && (!before.endsWith('`') || /\b(run|execute)\W*$/i.test(before));
  return hasArguments || isSpelledToRun;
}

/** A sentence may leave out the interpreter that the skill's commands give to the same script. */
function isAbbreviated({ library, path, text }: RuleContext, { span, target }: Reference): boolean {
  const isInterpreted = (other: Reference) =>
    other.target === target && INTERPRETER.test(text.slice(Math.max(0, other.span.start - 10), other.span.start));
  return (
    regionIn(library, path, span.start)?.kind === 'code' && referencesWhere(library, path, isInterpreted).length > 0
  );
}

const INTERPRETER = /\b(python3?|bash|sh|node|uv run) "?$/;

function isInCommand({ library, path, text }: RuleContext, { span, form }: Reference): boolean {
  const region = regionIn(library, path, span.start);
  // In a sentence, `scripts/fill.py --all` names a script and its options, and the model picks the interpreter.
  if (region?.kind === 'code') return form === 'anchored' || /^\.\/|sh$/.test(textOf(text, span));
  if (region?.kind !== 'fence') return false;
  // Alone on its line, in a fence of no language, a path is an item of a list.
  if (!region.info) return textOf(text, lineAround(text, span.start)).trim() !== textOf(text, span);
  return /^(bash|sh|shell|zsh|console|!)$/.test(region.info);
}
