import { skill } from '../../support/fixture.js';

export function manifest(keys: object = {}, folder = '.', file = '.claude-plugin/plugin.json'): string {
  return `=== ${folder === '.' ? '' : `${folder}/`}${file}\n${JSON.stringify({ name: 'tools', ...keys })}\n`;
}

export function marketplace(plugins: object[], file = '.claude-plugin/marketplace.json', name = 'acme'): string {
  return manifest({ name, owner: { name: 'Acme' }, plugins }, '.', file);
}

export function skillWith(folder: string, keys: string, body = 'Follow the steps.'): string {
  const name = folder.split('/').at(-1);
  return `=== ${folder}/SKILL.md\n---\nname: ${name}\ndescription: Handles ${name}.\n${keys}\n---\n${body}\n`;
}

export function subagent(path: string, keys = ''): string {
  return `=== ${path}.md\n---\nname: ${path.split('/').at(-1)}\ndescription: Does the work.\n${keys}\n---\nDo it.\n`;
}

export const hookOn = (command: string) => ({
  PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command }] }],
});
export const entry = (name: string, keys = {}) => ({ name, source: `./plugins/${name}`, ...keys });
export const plugin = (name: string, body?: string) =>
  manifest({ name, version: '2.0.0' }, `plugins/${name}`) + skill(`plugins/${name}/skills/${name}-work`, body);
export const CODEX = '.codex-plugin/plugin.json';
