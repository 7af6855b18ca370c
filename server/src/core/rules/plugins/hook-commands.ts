// Tells whether a hook's shell command needs a file that it names. The text is still escaped for JSON.
import { basename, dirname } from '../../base/paths.js';
import type { WrittenPath } from '../../documents/written-paths.js';
import type { Library } from '../../project/library.js';

/** At the start of a command, or after a program that runs or prints it. */
const RUNS =
  /(^|\$\(|(?<![\w.-])((ba|z)?sh|python3?|node|bun|deno|tsx|ruby|perl|php|pwsh|run|exec|source|cat|then)( +-[\w-]+)*)( *\w+=\S+ )*[\s\\"']*$/;
const SCRIPT = /\.(sh|py|[cm]?[jt]s|ps1|cmd|bat|rb)$/;
/** It is written to, or handed to another of the plugin's files. */
const IS_ARGUMENT = />[\s\\"']*$|PLUGIN_ROOT/;
const IS_TESTED = /(\[|test) (! )?-[defxr] [\\"']*\$|\bsource [^;&]{0,200}\|\|/;
const HAS_FALLBACK = /\|\| *(?!true|exit|echo|:| )/;
const LONGEST_LEAD = 300;

export function isNeeded(command: string, { path, span }: WrittenPath): boolean {
  const lead = command.slice(Math.max(1, span.start - LONGEST_LEAD), span.start);
  const before = lead.split(/[;&|]|\\n/).at(-1) ?? '';
  if (!RUNS.test(before) && (!SCRIPT.test(path) || IS_ARGUMENT.test(before))) return false;
  const isOnBothSides = command.indexOf(path) !== command.lastIndexOf(path);
  return !IS_TESTED.test(command) && (isOnBothSides || !HAS_FALLBACK.test(command)) && !/(^|\/)\.?venv\//.test(path);
}

/** Into a variable or a pattern, into a name with a sign or a space in it, or with the ending that Node adds. */
export function goesOn({ files }: Library, command: string, { span }: WrittenPath, target: string): boolean {
  const next = command.charAt(span.end);
  const names = [...(files.list(dirname(target))?.keys() ?? [])];
  if (/[$*{]/.test(next) || names.some((name) => name.startsWith(basename(target) + next))) return true;
  return /\bnode\b/.test(command) && names.includes(`${basename(target)}.js`);
}

/** With no interpreter before it, and no other way after it. Windows runs its own scripts without the bit; a `.cmd` is often for both. */
export function isRunDirectly(command: string, { path, span }: WrittenPath): boolean {
  const isFirst = /^[\s\\"'|]*(\w+=\S+ +)*[\\"']*$/.test(command.slice(0, Math.min(span.start, LONGEST_LEAD)));
  return isFirst && !HAS_FALLBACK.test(command) && !/\.(ps1|bat|exe)$/i.test(path);
}
