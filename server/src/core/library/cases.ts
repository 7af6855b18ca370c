// A skill's cases, and the files that a model under test may see.
import { type CaseFile, parseCases } from '../documents/cases.js';
import type { Files } from '../files.js';
import { child, dirname, relative } from '../paths.js';
import { kindOf, subjectsOfSkill } from '../rules/subjects.js';
import { defineQuery, type Library } from './library.js';
import { shareableFiles } from './shareable.js';

export const caseFileAt = defineQuery((library, path): CaseFile => parseCases(path, library.files.read(path).text));

/** The skill's files that may hold cases. */
export function caseFilesOf(library: Library, skill: string): string[] {
  return subjectsOfSkill(library, skill).filter((path) => kindOf(library, path) === 'cases');
}

/** Cases hold the expected answers. Those of a nested skill count too. */
const GIVES_ANSWERS_AWAY = /(^|\/)(evals\/|(eval|train|validation)_queries\.json$)/i;

/** Relative to the skill's folder, the skill file included. */
export function filesForModels(files: Files, skill: string): string[] {
  const folder = dirname(skill);
  const top = files.realPath(folder);
  return shareableFiles(files, skill).filter((name) => {
    const path = child(folder, name);
    return path === skill || ![name, relative(top, files.realPath(path))].some((at) => GIVES_ANSWERS_AWAY.test(at));
  });
}

/** A path as a case or a model wrote it, in the form that `filesForModels` lists. */
export function plainResourcePath(written: string): string {
  return written.replace(/^(\.\/)+/, '');
}
