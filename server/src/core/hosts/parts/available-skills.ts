// The indented catalog that several assistants write alike. Names and descriptions are not escaped.
import type { CatalogEntry, LoadedSkill } from '../host.js';
import { entryFor } from './catalog.js';

export function availableSkills(
  preamble: string,
  skills: readonly LoadedSkill[],
  writeLocation = (path: string) => path,
): { catalog: string; entries: CatalogEntry[] } {
  const entries = skills.map((skill) => {
    const fields = Object.entries({
      name: skill.name,
      description: skill.description,
      location: writeLocation(skill.file.path),
    });
    return entryFor(
      skill,
      `  <skill>\n${fields.map(([tag, text]) => `    <${tag}>${text}</${tag}>\n`).join('')}  </skill>`,
    );
  });
  const texts = entries.flatMap(({ text }) => text || []);
  const catalog = texts.length > 0 ? [preamble, '<available_skills>', ...texts, '</available_skills>'].join('\n') : '';
  return { catalog, entries };
}
