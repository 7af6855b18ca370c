import type { CatalogEntry, CatalogSettings, LoadedSkill } from '../../host.js';
import { entryFor } from '../../parts/catalog.js';
import { withoutPluginName, withPluginName } from '../../plugins/names.js';
import { escapeAngles, MOST_ENTRY_CHARACTERS, textOf } from './read.js';

const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\p{Emoji_Presentation}]/gu;

/** Claude Code's own skills, by the length of a description that is never dropped. Two more have none such. */
export const BUNDLED = {
  dataviz: 1436,
  'update-config': 690,
  'keybindings-help': 228,
  'code-review': 1060,
  simplify: 176,
  'fewer-permission-prompts': 163,
  loop: 336,
  'claude-api': 1170,
  'workflow-authoring': 230,
  run: 361,
  'plugin-authoring': 255,
  init: 0,
  'security-review': 0,
};

/** What they take of the budget before any other is considered. A namesake takes the place of one. */
export function bundledCharacters(skills: readonly LoadedSkill[], settings: CatalogSettings = {}): number {
  const { isWithoutBundled, bundledSwitches, mostEntryCharacters = MOST_ENTRY_CHARACTERS } = settings;
  const taken = new Set(skills.map(({ name }) => name));
  // The last line has no line end.
  let characters = -1;
  for (const [name, length] of Object.entries(BUNDLED)) {
    const effect = bundledSwitches?.get(name);
    if (taken.has(name) || effect === 'off' || effect === 'hidden') continue;
    if (isWithoutBundled && name !== 'plugin-authoring') continue;
    const description = length > 0 && effect !== 'name-only' ? ': '.length + Math.min(length, mostEntryCharacters) : 0;
    characters += `- ${name}\n`.length + description;
  }
  return characters;
}

/** 1% of the context window. Models with a large window are counted at 3 characters a token, the others at 4. */
export function budgetFor(contextWindow: number): number {
  return Math.floor((contextWindow * (contextWindow > 200_000 ? 3 : 4)) / 100);
}

export interface Listed {
  readonly skill: LoadedSkill;
  readonly name: string;
  readonly alias: string | undefined;
}

/** A `name` that differs from the folder's is a second way to call the skill, if it is plain and still free. */
export function namesOf(skills: readonly LoadedSkill[]): Listed[] {
  const taken = new Set(skills.map(({ name }) => name));
  return skills.map((skill) => {
    const { name, file, fields } = skill;
    const written = withoutPluginName(textOf(fields.name), file);
    const alias = withPluginName(written, file);
    const isAlias =
      /^[\p{L}\p{M}\p{N}_.:-]{1,256}$/u.test(written) && !taken.has(alias) && !file.plugin?.isNamedDirectly;
    if (isAlias) taken.add(alias);
    return { skill, name, alias: isAlias ? alias : undefined };
  });
}

/** The budget counts columns of a terminal: two for East Asian characters and emoji, none for combining marks. */
function widthOf(text: string): number {
  if (!/[^\0-\x7f]/.test(text)) return text.length;
  return text.replace(/\p{Mn}/gu, '').replace(WIDE, '..').length;
}

/** Every name stays, with its alias. In list order, each description is kept whole if it still fits. */
export function entriesWithin(
  limit: number,
  listed: readonly Listed[],
  settings?: CatalogSettings,
): { entries: CatalogEntry[]; used: number } {
  const most = settings?.mostEntryCharacters ?? MOST_ENTRY_CHARACTERS;
  const lines = listed.map(({ skill, name, alias }) => ({
    skill,
    bare: alias && skill.setting?.effect !== 'name-only' ? `- ${name} (${alias})` : `- ${name}`,
  }));
  let used = bundledCharacters(
    listed.map(({ skill }) => skill),
    settings,
  );
  for (const { skill, bare } of lines) used += skill.hiddenBecause ? 0 : widthOf(bare) + 1;
  const entries = lines.map(({ skill, bare }): CatalogEntry => {
    if (skill.hiddenBecause) return entryFor(skill, '');
    if (skill.setting?.effect === 'name-only') return { skill, text: bare, description: 'never', shownDescription: '' };
    const whole = skill.catalogDescription ?? skill.description;
    const escaped = escapeAngles(whole);
    const isCut = escaped.length > most;
    const shown = isCut ? `${escaped.slice(0, most - 1).toWellFormed()}…` : escaped;
    const text = `${bare}: ${shown}`;
    const cost = widthOf(shown) + ': '.length;
    if (used + cost > limit) return { skill, text: bare, description: 'dropped', shownDescription: '' };
    used += cost;
    const shownDescription = isCut ? shown.replaceAll('&lt;', '<').replaceAll('&gt;', '>') : whole;
    return { skill, text, description: isCut ? 'cut' : 'whole', shownDescription };
  });
  return { entries, used };
}
