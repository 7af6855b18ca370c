// The text that the model gets once a skill is active.
import type { Span } from '../../../base/text.js';
import type { LoadedSkill, Placeholder, PresentContext } from '../../host.js';
import { substituteArguments, wordFor } from '../../parts/arguments.js';

export const placeholders: readonly Placeholder[] = [
  { text: '$ARGUMENTS', meaning: 'All arguments, as typed.' },
  { text: '$ARGUMENTS[0]', meaning: 'One argument, counted from zero. Left as written when there is none.' },
  { text: '$0', meaning: 'Short for $ARGUMENTS[0].' },
  { text: '${CLAUDE_SKILL_DIR}', meaning: "The skill's folder.", isSkillFolder: true },
  { text: '${CLAUDE_PROJECT_DIR}', meaning: 'The folder in which Claude Code was started.' },
  { text: '${CLAUDE_PLUGIN_ROOT}', meaning: "The plugin's folder. Left as written outside a plugin." },
  { text: '${CLAUDE_SESSION_ID}', meaning: 'The id of the running session.' },
  { text: '${CLAUDE_EFFORT}', meaning: 'The effort level of the running session.' },
  { text: '!`command`', meaning: 'Runs the command, and puts its output here.' },
];

/** A command, captured, or else inline code, in which nothing is one. */
const COMMAND = /(```![\s\S]*?```|(?<=^|\s)!`[^`]+`)|(?<![`!])`[^`\n]+`/g;
const DISABLED = '[shell command execution disabled by policy]';

/** A number that goes on, as in $1.50 or $1,000, is a price. */
export const POSITION = String.raw`(?:0|[1-9]\d*)(?!\w|\.\d|,\d{3})`;

export interface BodyCommand {
  readonly command: string;
  /** With its marks. */
  readonly span: Span;
}

/** Those that are run when the skill loads, from the offset `from` on. */
export function commandsIn(text: string, from = 0): BodyCommand[] {
  return [...text.slice(from).matchAll(COMMAND)].flatMap(({ 1: written, index }) => {
    if (!written) return [];
    const command = written.startsWith('!') ? written.slice(2, -1) : written.slice(4, -3);
    return { command: command.trim(), span: { start: from + index, end: from + index + written.length } };
  });
}

export function hasCommands({ body }: LoadedSkill): boolean {
  return body.includes('!') && commandsIn(body).length > 0;
}

/** What only a running session knows stays as written: its id, its effort level and the output of commands. */
export function activatedText(skill: LoadedSkill, argumentText: string, context: PresentContext): string {
  const names = argumentNamesIn(skill.fields.arguments);
  const named = names.map((name) => `|${name}(?![\\w[])`).join('');
  const escaped = String.raw`(?<!\\)\\\$(?=\d|ARGUMENTS${named})`;
  const placeholder = String.raw`\$(?:ARGUMENTS\[\d+\]|ARGUMENTS|${POSITION}${named})`;
  const body = substituteArguments(skill.body, argumentText, {
    pattern: new RegExp(`${escaped}|${placeholder}`, 'g'),
    replacementOf: (name, words) => (names.includes(name) ? (words[names.indexOf(name)] ?? '') : wordFor(name, words)),
  })
    .replaceAll('${CLAUDE_SKILL_DIR}', () => skill.file.folder)
    .replaceAll('${CLAUDE_PROJECT_DIR}', () => context.workingFolder)
    .replaceAll('${CLAUDE_PLUGIN_ROOT}', (written) => skill.file.plugin?.folder ?? written);
  const text = `Base directory for this skill: ${skill.file.folder}\n\n${body}`;
  if (!context.options.disable_shell_execution) return text;
  return text.replace(COMMAND, (code, command) => (command ? DISABLED : code));
}

/** `value` is that of the header's `arguments`. */
export function argumentNamesIn(value: unknown): string[] {
  const written = typeof value === 'string' ? value.split(/\s+/) : value;
  return Array.isArray(written)
    ? written.filter((name) => typeof name === 'string' && /^(?!\d+$)[\w-]+$/.test(name))
    : [];
}
