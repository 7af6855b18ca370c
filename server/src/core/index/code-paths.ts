// Where a path in code leads. A relative one depends on the working folder, which the code does not say.
import { entryAt } from '../base/files.js';
import { ancestors, child, dirname, isInside, resolve } from '../base/paths.js';
import { isInAbsentSubmodule } from '../base/work-tree.js';
import { isAbsolute } from '../documents/code/standard-library.js';
import { FILE_FOLDER, HOME_FOLDER, type Piece } from '../documents/code/values.js';
import { skillFileNameIn } from '../project/discovery.js';
import { isGitIgnored } from '../project/ignoring.js';
import { defineQuery, type Library } from '../project/library.js';
import { programAt } from '../project/programs.js';
import { isGitTop, projectOf } from '../project/project.js';
import { isVast } from './sources.js';

export interface Destination {
  /** The folder that the path starts from. */
  readonly start: string;
  readonly path: string;
  /** `unknown` for one that is not here, and may well be there when the code runs. */
  readonly state: 'found' | 'missing' | 'unknown';
}

export function pathFrom(start: string, text: string): string {
  return resolve(start, text.replaceAll('\\', '/').replace(/^\0\w+\/*/, ''));
}

/** One literal of a path, as a path of its own from `base`. Undefined if it starts inside a name. */
export function stepOf(start: string, { before, text, span }: Piece) {
  const slashes = before === '' ? 0 : (/^\/*/.exec(text)?.[0].length ?? 0);
  if (before !== '' && slashes === 0 && !before.endsWith('/')) return undefined;
  const [base, written] = [pathFrom(start, before), text.slice(slashes)];
  // With an escape in it, its text and its span do not line up.
  const isPlain = span.end - span.start === text.length;
  return { base, written, path: pathFrom(base, written), span: { ...span, start: span.start + slashes }, isPlain };
}

export function exists({ files }: Library, path: string): boolean {
  return (entryAt(files, path)?.kind ?? 'dangling') !== 'dangling' || dirname(path) === path;
}

/** The skills that a host finds in a folder without going deeper. It reads no ignore file. */
export function childSkills(library: Library, folder: string): string[] {
  return [...(library.files.list(folder) ?? [])].flatMap(([name, { kind }]) => {
    const skillFile = kind === 'folder' && skillFileNameIn(library, child(folder, name));
    return skillFile ? child(folder, `${name}/${skillFile}`) : [];
  });
}

/** The file's folder and those above it, as far as its work tree goes. Nearest first. */
function foldersAround(library: Library, file: string): string[] {
  const above = ancestors(dirname(file));
  const project = projectOf(library, dirname(file));
  const top = above.find((folder) => isGitTop(library, folder) && isInside(folder, project));
  if (top !== undefined) return ancestors(dirname(file), top);
  // Without Git, the user may have opened `src` alone.
  const hasOwnTop = library.openedFolders.includes(project) && !project.endsWith('/src');
  return ancestors(dirname(file), hasOwnTop ? project : dirname(project)).filter(
    (folder) => isInside(project, folder) || !isVast(library, folder),
  );
}

/** Skills count for more than a folder of the right name, which may be a package of code. */
function fitOf(library: Library, path: string): number {
  if (!exists(library, path)) return 0;
  return !library.files.list(path) || skillFileNameIn(library, path) || childSkills(library, path).length > 0 ? 3 : 1;
}

function bestFirst(folders: readonly string[], fit: (folder: string) => number): string[] {
  const fits = new Map(folders.map((folder) => [folder, fit(folder)]));
  return folders.toSorted((a, b) => (fits.get(b) ?? 0) - (fits.get(a) ?? 0));
}

/** Where the file is likely to be run from, the folder that resolves most of its paths first. */
export const workingFoldersOf = defineQuery((library, file): readonly string[] => {
  const { agents, workingFolder } = programAt(library, file);
  const around = foldersAround(library, file);
  const changed = workingFolder
    ? startsOf(library, file, workingFolder, around).map((start) => pathFrom(start, workingFolder))
    : [];
  const written = agents.flatMap(({ sources }) =>
    sources.flatMap((source) => (source.kind === 'path' ? source.path.text : [])),
  );
  const relative = [...new Set(written)].filter((text) => !isAbsolute(text));
  // Java is not run from the folder of its package.
  const likely = file.endsWith('.java')
    ? bestFirst(around, (folder) => Number(!/\/src(\/main(\/java(\/.*)?)?)?$/.test(folder)))
    : around;
  return bestFirst([...new Set([...changed, ...likely])], (folder) =>
    relative.reduce((sum, text) => sum + fitFrom(library, folder, text), 0),
  );
});

/** Half of a path, as while it is typed, tells too. */
function fitFrom(library: Library, folder: string, text: string): number {
  const path = pathFrom(folder, text);
  const hasParent = /[^./]\//.test(text) && exists(library, dirname(path));
  return fitOf(library, path) || (hasParent ? 0.5 : holdsSkillsFolder(library, folder) ? 0.25 : 0);
}

function holdsSkillsFolder({ files }: Library, folder: string): boolean {
  return [...(files.list(folder) ?? [])].some(([name, { kind }]) => kind === 'folder' && /skills/i.test(name));
}

function startsOf(library: Library, file: string, text: string, workingFolders: readonly string[]): readonly string[] {
  if (text.lastIndexOf('\0') > 0 || /^[\\/]{2}|:\/\//.test(text)) return [];
  if (isInside(HOME_FOLDER, text)) return [library.machine.home];
  if (!isInside(FILE_FOLDER, text)) return text.startsWith('\0') ? [] : workingFolders;
  // TypeScript runs from where it is compiled to, which is often one folder below the top of its package.
  const packages = file.endsWith('.py')
    ? []
    : foldersAround(library, file).filter((folder) => library.files.list(folder)?.has('package.json'));
  return [
    dirname(file),
    ...(/\.[cm]?tsx?$/.test(file) ? packages.slice(0, 1).map((folder) => child(folder, 'dist')) : []),
  ];
}

/** Undefined for what is no path on this machine. */
export function destinationOf(library: Library, file: string, text: string): Destination | undefined {
  const starts = startsOf(library, file, text, workingFoldersOf(library, file));
  const [start] = bestFirst(starts, (folder) => fitFrom(library, folder, text));
  if (start === undefined) return undefined;
  const path = pathFrom(start, text);
  const isAdrift = !isAbsolute(text) && programAt(library, file).workingFolder === null;
  if (text === '' || (isAdrift && !exists(library, path))) return { start, path, state: 'unknown' };
  return {
    start,
    path,
    state: exists(library, path) ? 'found' : belongsHere(library, file, path) ? 'missing' : 'unknown',
  };
}

/**
 * A container or another machine may have what lies outside the project, a build may make what Git ignores, and a
 * checkout may lack its submodules.
 */
function belongsHere(library: Library, file: string, path: string): boolean {
  const top = foldersAround(library, file).at(-1) ?? file;
  if (!isInside(top, path) || (isVast(library, top) && !isInside(dirname(file), path))) return false;
  return !ancestors(path, top)
    .slice(0, -1)
    .some((above) => isGitIgnored(library, above, true) || isInAbsentSubmodule(library.files, top, above));
}

/** A resource may also come from a JAR, so one that is not among the project's is not known to be missing. */
export function resourceDestinationOf(library: Library, file: string, text: string): Destination | undefined {
  if (/\0|\.\./.test(text)) return undefined;
  const tops = foldersAround(library, file).flatMap((folder) =>
    ['resources', 'src/main/resources'].map((name) => child(folder, name)),
  );
  const at = (start: string) => pathFrom(start, text.replace(/^[\\/]+/, ''));
  const found = [...tops, ...foldersAround(library, file)].find(
    (start) => fitOf(library, at(start)) > Number(!tops.includes(start)),
  );
  const start = found ?? tops.find((top) => library.files.list(top));
  return start === undefined ? undefined : { start, path: at(start), state: found === undefined ? 'unknown' : 'found' };
}
