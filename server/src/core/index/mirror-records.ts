// What the records that `export` leaves say of the folders beside them.
import { entryAt } from '../base/files.js';
import { ancestors, basename, child, dirname, isInside, resolve } from '../base/paths.js';
import { isInAbsentSubmodule } from '../base/work-tree.js';
import { MIRROR_RECORD, type Mirrored, type MirrorRecord, parseMirrorRecord } from '../documents/mirror-record.js';
import { skillFileNameIn } from '../project/discovery.js';
import { isGitIgnored } from '../project/ignoring.js';
import { defineQuery, type Library } from '../project/library.js';
import { projectOf } from '../project/project.js';

const NO_RECORD = parseMirrorRecord('');

export const mirrorRecordIn = defineQuery(({ files }, root): MirrorRecord => {
  if (!files.list(root)?.has(MIRROR_RECORD)) return NO_RECORD;
  const path = child(root, MIRROR_RECORD);
  const { text, problem } = files.read(path);
  return parseMirrorRecord(problem === 'too-large' ? new TextDecoder().decode(files.bytes(path)) : text);
});

/** Empty for a folder that `export` did not make. */
export function recordedAt(library: Library, folder: string): readonly Mirrored[] {
  return mirrorRecordIn(library, dirname(folder)).mirrors.get(basename(folder)) ?? [];
}

/** The real folder of a recorded mirror's original, which may be gone. */
export function originOf(library: Library, folder: string): string | undefined {
  const root = () => library.files.realPath(dirname(folder));
  const origins = recordedAt(library, folder)
    .flatMap(({ from }) => (from === undefined ? [] : resolve(root(), from)))
    // A record may have been moved into the folder of the originals.
    .filter((origin) => origin !== child(root(), basename(folder)));
  return origins.length > 1 ? (origins.find((origin) => !isGone(library, origin)) ?? origins[0]) : origins[0];
}

/** The same for a folder at any depth of a mirror in `root`, as of a skill inside a skill. */
export function originBelow(library: Library, root: string, folder: string): string | undefined {
  const mirror = ancestors(folder, root).at(-2) ?? folder;
  const origin = originOf(library, mirror);
  return origin && origin + folder.slice(mirror.length);
}

/** Whether a skill was deleted or moved. One that Git ignores, or keeps in a submodule, may just not be in this clone. */
export function isGone(library: Library, folder: string): boolean {
  const { files } = library;
  if (skillFileNameIn(library, folder)) return false;
  const nearest = ancestors(folder).find((above) => entryAt(files, above)) ?? folder;
  const entries = files.list(nearest);
  if (!entries) return entryAt(files, nearest)?.kind === 'file';
  const project = projectOf(library, dirname(nearest));
  if (isInAbsentSubmodule(files, project, nearest)) return false;
  const below = ancestors(folder, project).filter((above) => above !== project && isInside(project, above));
  return !below.some((above) => isGitIgnored(library, above, true));
}
