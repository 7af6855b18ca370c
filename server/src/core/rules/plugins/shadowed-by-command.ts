import { basename, dirname } from '../../base/paths.js';
import { quote } from '../../base/wording.js';
import { scalarAt } from '../../documents/yaml-tree.js';
import { commandNamed } from '../../index/fate.js';
import { catalogFactsOn } from '../../index/readings.js';
import { arrivalOf } from '../../index/targets.js';
import { defineRule } from '../rule.js';
import { exampleSkill } from '../skills/examples.js';
import { realTargetsOf } from '../skills/objections.js';
import { FILE_START, shownFrom } from '../skills/reporting.js';
import { overlap, wordListOf } from '../skills/sets/similarity.js';
import { exampleManifest } from './examples.js';

const withCommand = (name: string) =>
  `${exampleManifest()}${exampleSkill()}=== commands/${name}.md\nUse the pdf skill.\n`;

export const shadowedByCommand = defineRule({
  id: 'shadowed-by-command',
  severity: 'error',
  summary: 'A command of the same plugin has the name of a skill, and takes its place.',
  why: "In a plugin, Claude Code lists the command and leaves the skill out, and a call of that name gets the command's text. A command that only says to use the skill thus calls itself. A skill is a slash command already, so such a command can go. One that has the model read the skill's file, is a copy of the skill, or has full instructions of its own and does not call it, is only remarked on, as is a skill of a few lines that points to the command.",
  example: { bad: withCommand('pdf'), good: withCommand('fill') },
  skill({ library, path, text, report }, { header, name: ownName }) {
    for (const host of realTargetsOf(library, path)) {
      const { installation, plugin, miss } = arrivalOf(library, host, path);
      const name = plugin && !miss ? catalogFactsOn(library, host, path)?.name : undefined;
      const command = name && commandNamed(library, host, installation, name);
      if (!command) continue;
      // The rest of a manifest that holds a command says nothing of that command.
      const commandText = command.endsWith('.json') ? '' : library.files.read(command).text;
      const standIn = isPointerTo(name, text.slice(header?.bodyStart), commandText)
        ? 'this skill only points to it'
        : standInFor(basename(dirname(path)), ownName, text, commandText);
      report({
        severity: standIn ? 'info' : 'error',
        span: scalarAt(header?.root, 'name')?.span ?? FILE_START,
        message: `The command ${shownFrom(library, path, command)} is also named ${quote(name)}; on ${host.title} it wins, and ${standIn ?? 'the model never gets this skill'}`,
        hosts: [host.id],
        related: [{ file: command, message: 'The command' }],
      });
    }
  },
});

const LONGEST_POINTER = 500;

function isPointerTo(name: string, body: string, command: string): boolean {
  return body.length <= Math.min(LONGEST_POINTER, command.length / 2) && body.includes(`/${name}`);
}

/** A copy differs in its header and a few lines; a command on the same subject shares under half of the words. */
const COPY_OVERLAP = 0.75;

const vocabularyOf = (text: string) => new Set(text.split('\n').flatMap(wordListOf));

/** How the skill's instructions reach the model all the same, if they do. */
function standInFor(folder: string, name: string, skill: string, command: string): string | undefined {
  const readsFile = (line: string) => line.includes(folder) && /([\\/]|\b(read|open)\b.{0,200})SKILL\.md/i.test(line);
  if (command.split('\n').some(readsFile)) return 'the model gets this skill only by reading its file';
  const isCopy = overlap(vocabularyOf(skill), vocabularyOf(command)) >= COPY_OVERLAP;
  if (isCopy) return 'the model gets that copy in place of this skill';
  const isComplete = command.length >= Math.max(SHORTEST_COMPLETE, skill.length * COMPLETE_SHARE);
  return isComplete && ![folder, name].some((called) => callsSkill(command, called))
    ? 'the model gets its instructions in place of these'
    : undefined;
}

/** A command states the steps of the same job in about half the words, since it leaves out the background. */
const COMPLETE_SHARE = 0.4;
const SHORTEST_COMPLETE = 800;

function callsSkill(command: string, name: string): boolean {
  const marked = command.toLowerCase().replaceAll(name.toLowerCase(), '§');
  return /§(\W{1,3}skill\b|\W{0,3}(スキル|스킬|技能))|\bskill\W{1,12}([\w-]+:)?§|\[\[§/.test(marked);
}
