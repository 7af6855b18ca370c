import type { Host } from '../../../hosts/host.js';

export function folderVariablesOf({ placeholders = [] }: Host): string[] {
  return placeholders.filter(({ isSkillFolder }) => isSkillFolder).map(({ text }) => text);
}

/** What leads a path to one of the skill's own files on all these hosts: their variable, or nothing, by convention. */
export function folderPrefixFor(targets: readonly Host[]): string {
  const [first = [], ...others] = targets.map(folderVariablesOf);
  const shared = first.find((variable) => others.every((variables) => variables.includes(variable)));
  return shared ? `${shared}/` : '';
}
