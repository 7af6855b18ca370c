import type { Tool } from '../../host.js';
import { generalTool } from '../../parts/skill-files.js';

export const skillTool: Tool = {
  name: 'Skill',
  description: [
    'Loads a skill.',
    'A skill is a set of instructions that the user or the project has prepared for one kind of task, such as a release procedure, a checklist or a workflow of this repository. The system lists the skills on offer, each with a short description. If one of them covers the task in front of you, call this tool before anything else: its instructions arrive in the conversation, and you follow them instead of your usual way of working. A few skills are carried out by a subagent and return only the outcome. One that works in the background returns just the name of its agent and reports later, so neither wait for it nor start it a second time. When the user types `/<name>` or speaks of a slash command, they are asking for that skill.',
    '- `skill`: the name exactly as listed, without a slash in front. A skill of a plugin is written `plugin:skill`. One that belongs to a subfolder carries that path as a prefix; where a name is listed both with and without one, take the one whose folder is nearest to the files at hand, or else the plain one.\n- `args`: arguments to hand to the skill, if any.',
    'Use only names that are listed or that the user typed. Commands of the program itself, such as `/help`, are not skills. If this turn already holds a `<command-name>` block, that skill is loaded: follow it, and do not call this tool for it.',
  ].join('\n\n'),
  parameters: {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    type: 'object',
    properties: {
      skill: { type: 'string', description: 'A name from the list of skills. Never make one up.' },
      args: { type: 'string', description: 'Arguments for the skill, if any' },
    },
    required: ['skill'],
    additionalProperties: false,
  },
};

export const readTool = generalTool('Read', 'Reads a file and returns its lines, numbered.', [
  ['file_path', 'string', 'The absolute path of the file.'],
  ['offset?', 'integer', 'The first line to read.'],
  ['limit?', 'integer', 'How many lines to read.'],
]);

export const bashTool = generalTool('Bash', 'Runs a shell command.', [['command', 'string', 'The command.']]);
