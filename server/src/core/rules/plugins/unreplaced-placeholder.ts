import { editFile } from '../../base/changes.js';
import { entryAt } from '../../base/files.js';
import { dirname, relative, resolve } from '../../base/paths.js';
import { type Span, textOf } from '../../base/text.js';
import { nodeAt } from '../../documents/yaml-tree.js';
import type { Host } from '../../hosts/host.js';
import { titlesOf } from '../../hosts/index.js';
import { type Skill, skillAt } from '../../index/skills.js';
import { arrivalOf } from '../../index/targets.js';
import { regionIn } from '../../project/pages.js';
import { placeOf } from '../../project/places.js';
import { pluginsAround } from '../../project/plugins.js';
import { defineRule, type RuleContext, unsafeFix } from '../rule.js';
import { exampleSkill } from '../skills/examples.js';
import { realTargetsOf } from '../skills/objections.js';
import { isInLog, isUsed, teachesAuthoring } from '../skills/references/intent.js';
import { hereToo, idsOf } from '../skills/reporting.js';
import { exampleManifest } from './examples.js';
import { commandsIn } from './hooks.js';

const PLUGIN_ROOT = '${CLAUDE_PLUGIN_ROOT}';

const running = (variable: string) =>
  `${exampleManifest()}${exampleSkill({ body: `Run \`python ${variable}/tools/fill.py\`.` })}=== tools/fill.py\n`;

export const unreplacedPlaceholder = defineRule({
  id: 'unreplaced-placeholder',
  severity: 'warning',
  summary: "A placeholder for the plugin's or the skill's folder stands where the host does not replace it.",
  why: "Claude Code replaces `${CLAUDE_PLUGIN_ROOT}` in exactly that spelling, in the `SKILL.md` of a plugin's skill. The shell has no such variable, so any other spelling comes out empty. `${CLAUDE_SKILL_DIR}` is not replaced in a hook. Hosts that lack a placeholder leave it as written, and so does the tool that reads a skill's other pages, which is only advice, as is a path that the model is not told to read or run. Skills that teach plugin writing, or that set or explain the variable or fall back on a fixed folder or a search, are left alone.",
  example: { bad: running('$CLAUDE_PLUGIN_ROOT'), good: running(PLUGIN_ROOT) },
  page(context, skillPath) {
    const { library, path, text } = context;
    if (!text.includes('CLAUDE_')) return;
    const skill = skillAt(library, skillPath);
    if (path === skillPath) reportInHooks(context, skill);
    if (teachesAuthoring(skill.name, skill.description)) return;
    const start = path === skillPath ? (skill.header?.bodyStart ?? 0) : 0;
    const targets = realTargetsOf(library, skillPath);
    const replacing = targets.filter((host) => replacesIn(context, host, skillPath));
    if (path === skillPath) {
      reportSpellings(context, start, replacing);
      reportLeftAsWritten(
        context,
        start,
        targets.filter((host) => !replacing.includes(host) && !host.hasNoModel),
      );
    } else if (replacing.length > 0) reportInPage(context, skill);
  },
});

function hasPlaceholder({ placeholders = [] }: Host): boolean {
  return placeholders.some(({ text }) => text === PLUGIN_ROOT);
}

function replacesIn({ library }: RuleContext, host: Host, skill: string): boolean {
  if (!hasPlaceholder(host)) return false;
  const { installation, plugin } = arrivalOf(library, host, skill);
  return installation.kind === 'machine' ? plugin !== undefined : installation.kind !== 'folders';
}

function matchesFrom(text: string, start: number, pattern: RegExp) {
  return [...text.matchAll(pattern)]
    .filter(({ index }) => index >= start && !isInLog(text, index))
    .map((match) => ({ match, span: { start: match.index, end: match.index + match[0].length } }));
}

const TRIES_SEVERAL_PLACES = /\bfor \w+ in [^;]*CLAUDE_SKILL_DIR|CLAUDE_SKILL_DIR:-/;

function reportInHooks({ library, path, text, report }: RuleContext, { header, folder }: Skill): void {
  const uses = commandsIn(nodeAt(header?.root, 'hooks'))
    .filter((command) => !TRIES_SEVERAL_PLACES.test(command.text))
    .flatMap(({ span }) =>
      matchesFrom(text.slice(0, span.end), span.start, /\$(\{CLAUDE_SKILL_DIR\}|CLAUDE_SKILL_DIR\b)/g),
    );
  const [first] = uses;
  if (!first) return;
  const [plugin, place] = [pluginsAround(library, folder)[0], placeOf(folder)];
  const [variable, base] = place ? ['${CLAUDE_PROJECT_DIR}', place.base] : [PLUGIN_ROOT, plugin?.folder];
  const meant = base && `${variable}/${relative(base, folder)}`.replace(/\/\.$/, '');
  const edits = uses.map(({ span }) => ({ span, text: meant ?? '' }));
  report({
    span: first.span,
    message: `Claude Code does not replace ${textOf(text, first.span)} in a hook's command, so the shell makes it empty`,
    hosts: ['claude-code'],
    related: hereToo(path, uses.slice(1)),
    fixes: meant && /^[\w${}./-]+$/.test(meant) ? [unsafeFix(`Write ${meant}`, editFile(path, ...edits))] : [],
  });
}

/** `${NAME:-}` is how a script asks whether it has the variable, and then does without. */
const OTHER_SPELLING = /\$CLAUDE_PLUGIN_ROOT(?="?\/)|\$\{CLAUDE_(?:PLUGIN_ROOT|SKILL_DIR):?[-+?=#%][^}\n]{1,200}\}/g;

/** A fallback that names a fixed folder, or searches for one. A script's own path would not do: the shell runs none. */
const FINDS_FOLDER = /[-=](\$\{?HOME|[~/]|\$\((find|ls) )/;

/** A fallback in words, for a line that prints whether the variable is there. */
const REPORTS_ABSENCE = /-[(<]?(not |un|none|missing|empty)[a-z ]*[)>]?\}$/i;

/** The skill sets the variable, or looks for its files among the installed plugins. */
const DOES_WITHOUT = /\bCLAUDE_PLUGIN_ROOT=|\b(find|ls) [^\n]{0,30}\/\.claude\/plugins\b/;

const TRIES_ELSEWHERE = /^"? 2>\/dev\/null \|\| (?!true|echo|exit)/;

/** A path that leads nowhere costs nothing in prose that only names it, or in a command with another to fall back on. */
function isFollowed({ library, path, text }: RuleContext, uses: readonly { span: Span }[]): boolean {
  return uses.some(({ span: { start, end } }) => {
    const rest = /^[\w./-]*/.exec(text.slice(end, end + 200))?.[0] ?? '';
    if (TRIES_ELSEWHERE.test(text.slice(end + rest.length, end + rest.length + 40))) return false;
    return regionIn(library, path, start)?.kind === 'fence' || isUsed(text, { start, end: end + rest.length });
  });
}

function reportSpellings(context: RuleContext, start: number, hosts: readonly Host[]): void {
  const { path, text, report } = context;
  const uses = matchesFrom(text, start, OTHER_SPELLING).filter(
    ({ match: [written] }) =>
      !written.includes('${CLAUDE_', 2) && !FINDS_FOLDER.test(written) && !REPORTS_ABSENCE.test(written),
  );
  const [first] = uses;
  if (!first || hosts.length === 0 || DOES_WITHOUT.test(text)) return;
  const exact = first.match[0].includes('SKILL_DIR') ? '${CLAUDE_SKILL_DIR}' : PLUGIN_ROOT;
  const plain = uses.filter(({ match: [written] }) => !written.includes('{'));
  const edits = plain.map(({ span }) => ({ span, text: PLUGIN_ROOT }));
  report({
    span: first.span,
    // Prose on the variable mostly says what to do without it.
    severity: /`\$?CLAUDE_PLUGIN_ROOT`/.test(text) || !isFollowed(context, uses) ? 'info' : 'warning',
    message: `${titlesOf(hosts)} replace${hosts.length === 1 ? 's' : ''} ${exact} in exactly that spelling, and the shell has no such variable`,
    hosts: idsOf(hosts),
    related: hereToo(path, uses.slice(1)),
    fixes: edits.length > 0 ? [unsafeFix(`Write ${PLUGIN_ROOT}`, editFile(path, ...edits))] : [],
  });
}

const PATH_FROM_ROOT = /\$\{CLAUDE_PLUGIN_ROOT\}"?\/([\w./-]*\w)/g;

/** A skill that speaks of the variable itself tells the model what to do without it. */
function isExplained(text: string): boolean {
  return /CLAUDE_PLUGIN_ROOT(?!\}?"?\/)/.test(text);
}

const TELLS_OWN_FOLDER = /\b(next to|beside|relative to) this (`?SKILL\.md|skill|file)\b/i;

function reportLeftAsWritten(context: RuleContext, start: number, hosts: readonly Host[]): void {
  const { library, path, text, report } = context;
  const folder = dirname(path);
  const root = pluginsAround(library, folder)[0]?.folder;
  // A folder is mostly one of the plugin that the reader is making.
  const uses = matchesFrom(text, start, PATH_FROM_ROOT).filter(({ match }) => /\.\w+$/.test(match[1] ?? ''));
  const [first] = uses;
  if (!first || hosts.length === 0 || isExplained(text.slice(start))) return;
  const edits = uses.flatMap(({ span, match }) => {
    const inSkill = root && relative(folder, resolve(root, match[1] ?? ''));
    return inSkill && !inSkill.startsWith('..') && !match[0].includes('"') ? { span, text: inSkill } : [];
  });
  const where = hosts.every(hasPlaceholder) ? ' outside a plugin' : '';
  // One that sets Claude Code up is of little use on another host anyway.
  const isForClaude = !hosts.some(hasPlaceholder) && text.includes('~/.claude/');
  report({
    span: first.span,
    severity: isForClaude || TELLS_OWN_FOLDER.test(text) || !isFollowed(context, uses) ? 'info' : 'warning',
    message: `${titlesOf(hosts)} leave${hosts.length === 1 ? 's' : ''} ${PLUGIN_ROOT} as written${where}, so this path leads nowhere`,
    hosts: idsOf(hosts),
    related: hereToo(path, uses.slice(1)),
    fixes:
      edits.length === uses.length
        ? [unsafeFix("Write the paths from the skill's folder", editFile(path, ...edits))]
        : [],
  });
}

function reportInPage({ library, path, text, report }: RuleContext, { folder }: Skill): void {
  const root = pluginsAround(library, folder)[0]?.folder;
  const uses = matchesFrom(text, 0, PATH_FROM_ROOT).filter(
    ({ match }) => root && entryAt(library.files, resolve(root, match[1] ?? '')),
  );
  if (!uses[0] || isExplained(text)) return;
  report({
    span: uses[0].span,
    severity: 'info',
    message: `${PLUGIN_ROOT} is replaced in SKILL.md alone, and the model reads it here as written`,
    related: hereToo(path, uses.slice(1)),
  });
}
