// Wording that several hosts share.
import { count, joinWords, quote } from '../../wording.js';
import type { LoadedSkill, Reason, SkillFile } from '../host.js';

const MOST_NAMED = 3;

/** No note for no skills, else one sentence that names the first few. */
export function noteOn(skills: readonly LoadedSkill[], sentence: (names: string) => string): string[] {
  const names = skills.slice(0, MOST_NAMED).map(({ name }) => quote(name));
  if (skills.length > MOST_NAMED) names.push(count(skills.length - MOST_NAMED, 'other'));
  return skills.length > 0 ? [sentence(joinWords(names))] : [];
}

/** For a host that does not know `disable-model-invocation`. */
export function noteOnStillOffered(skills: readonly LoadedSkill[]): string[] {
  return noteOn(
    skills.filter((skill) => !skill.hiddenBecause && skill.fields['disable-model-invocation'] === true),
    (names) => `"disable-model-invocation" has no effect here, so the model is offered ${names} all the same.`,
  );
}

/** For a host whose decoder puts U+FFFD in place of bad bytes. */
export function replacedBytes({ problem }: SkillFile): Reason[] {
  const message = 'the file is not UTF-8, and what is not is replaced by U+FFFD';
  return problem === 'not-utf8' ? [{ cause: 'encoding', message }] : [];
}

/** For a host that knows a skill by its folder. */
export function namedByFolder(written: string | undefined, folderName: string): Reason[] {
  if (!written?.trim() || written.trim() === folderName) return [];
  return [
    { cause: 'name-folder-mismatch', key: 'name', message: `it goes by its folder's name, ${quote(folderName)}` },
  ];
}
