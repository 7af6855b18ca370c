// Not every SKILL.md is meant to be loaded. Some are a skill's sample data, a test's input, a translation for readers,
// a form to fill in, or a note of where a skill has gone.

import { isFile } from '../../base/files.js';
import { child, dirname, isInside, relative } from '../../base/paths.js';
import { isMaterial, isRetired } from '../../index/placement.js';
import { pluginsShipping } from '../../index/shipments.js';
import { descriptionOf } from '../../index/skills.js';
import { skillAround } from '../../project/discovery.js';
import { defineQuery, type Library } from '../../project/library.js';
import { placeOf } from '../../project/places.js';
import { projectOf } from '../../project/project.js';

const TEST_INPUT = /(^|\/)(_*fixtures_*([-_][\w-]+)?|test[-_]?data|(_*tests?_*|evals)\/.+|docs?\/(.+\/)?examples?)\//i;
const TRANSLATION = /^(?:docs?|i18n|locales?|translations?)\/[a-z]{2}(?:[-_]\w{2,4})?\/(.+)/;
const FORWARDING_NOTE = /^[#>*\s]*(this skill (has |was |is )(been )?)?(moved|renamed|deprecated)\b/i;
/** The earlier version that skill-creator keeps to compare with. */
const EVAL_SNAPSHOT = /-workspace\/[\w-]*snapshot(\/|$)/;
const FORM = /templat|skeleton|scaffold|boilerplate/i;
const FORM_FOLDER = /\/[_.]?(skill[-_])?(templates?|skeleton)([-_]skill)?(\/[^/]+)?$/i;
const FORM_PLUGIN = /(^|\/)[_.]?(plugin[-_](template|skeleton)|template[-_]plugin)\/skills\//i;
const UNFILLED_NAME = /^name: *["']?(\[?TODO|\{\{|\$\{|<\w|\[[^\]\n]*(name|your)|(your|my|new)-skill|skill[- ]name)/im;

/** The descriptions that our blank template and other common ones leave, and notes to write one. */
const UNFILLED_DESCRIPTION =
  /^(Say here what this skill does\.|Replace with (a )?description of|\[?(TODO|TBD|FIXME)\s*([:\]]|\.?$)|\{\{[^}]*\}\}$|<[^<>]*>$)/;

export function isUnfilled(description: string): boolean {
  return UNFILLED_DESCRIPTION.test(description);
}

/** Whoever opens a sample's own folder means to have it checked, so only the folders below this one mark a sample. */
export function checkedTopOf(library: Library, folder: string): string {
  const project = projectOf(library, folder);
  return library.openedFolders.find((opened) => isInside(project, opened) && isInside(opened, folder)) ?? project;
}

/** In a folder of skills, a word such as `tests` is a topic or a name. */
const aboveSkills = (inside: string) => inside.replace(/(^|\/)skills\/.*/, '$1skills/');

/** It was put away in a folder such as `archive`, from where no host loads it and no marketplace lists it. */
export function isShelved(library: Library, path: string): boolean {
  const top = checkedTopOf(library, dirname(path));
  const isPutAway = (folder: string) => isRetired(`${relative(top, folder)}/`);
  if (!isPutAway(dirname(path)) || placeOf(dirname(path))) return false;
  return pluginsShipping(library, path).every(
    ({ folder, entries }) => isPutAway(folder) && entries.every((entry) => isPutAway(child(entry.top, 'plugin'))),
  );
}

export const isSampleSkill = defineQuery((library, path): boolean => {
  const folder = dirname(path);
  const top = checkedTopOf(library, folder);
  const inTop = relative(top, path);
  const outer = folder === top ? undefined : skillAround(library, dirname(folder));
  if (outer && isInside(top, outer)) {
    if (isMaterial(aboveSkills(relative(dirname(outer), path)))) return true;
    // With no header, it is one more page of the skill around it.
    if (dirname(outer) !== top && !library.files.read(path).text.trimStart().startsWith('---')) return true;
  }
  if (TEST_INPUT.test(aboveSkills(relative(top, folder)))) return true;
  if (placeOf(folder)) return false;
  if (EVAL_SNAPSHOT.test(folder)) return true;
  const { text } = library.files.read(path);
  if (text.length < 1000 && FORWARDING_NOTE.test(text)) return true;
  const original = TRANSLATION.exec(inTop)?.[1];
  if (original !== undefined && isFile(library.files, child(top, original))) return true;
  if (FORM_PLUGIN.test(inTop) && pluginsShipping(library, path).every(({ entries }) => entries.length === 0))
    return true;
  if (FORM_FOLDER.test(folder) && isUnfilled(descriptionOf(library, path))) return true;
  return FORM.test(inTop) && UNFILLED_NAME.test(text.slice(0, 1000));
});
