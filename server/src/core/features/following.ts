// The edits that follow from a new name or a move, so that each use still means what it did.

import { type Change, type Move, movesIn } from '../base/changes.js';
import { isUserError } from '../base/errors.js';
import { basename, child } from '../base/paths.js';
import { applyEdits, textOf } from '../base/text.js';
import { parseHeader } from '../documents/header.js';
import { parseYaml } from '../documents/yaml.js';
import { scalarAt } from '../documents/yaml-tree.js';
import { isCommandFile } from '../index/called-names.js';
import { nameOf, originalOf, rootOf } from '../index/skills.js';
import { skillFileNameIn } from '../project/discovery.js';
import type { Library } from '../project/library.js';
import { byFile, type FileEdit, replaceMention } from './edits.js';
import { formAt } from './forms.js';
import type { Subject } from './mentions.js';
import { repairPaths } from './moves.js';
import { nameTaken, requireFreeSkillName } from './names.js';
import { usesOf } from './references.js';
import { search } from './search.js';

/** The edits for moves that the editor makes. */
export function followMoves(library: Library, moves: readonly Move[]): Change[] {
  return byFile(editsForMoves(library, moves));
}

function editsForMoves(library: Library, moves: readonly Move[]): FileEdit[] {
  const names = moves.flatMap((move) => [...followFolder(library, move), ...followCommand(library, move)]);
  return [...names, ...repairPaths(library, moves)];
}

/** A skill's name follows its folder's. Where the name was changed first, the uses that it left behind follow now. */
function followFolder(library: Library, { from, to }: Move): FileEdit[] {
  const skillFile = skillFileNameIn(library, from);
  const path = child(from, skillFile ?? '');
  if (!skillFile || basename(from) === basename(to) || originalOf(library, path)) return [];
  const name = nameOf(library, path);
  if (name === basename(from)) return unlessRefused(() => skillNameEdits(library, path, basename(to)));
  const former = { name: basename(from), skill: path };
  return search(library, { paths: [from], names: [former.name], isWide: true, former }).flatMap((use) => {
    const { text } = library.files.read(use.file);
    const isOldName =
      use.subject.kind === 'skill' && use.subject.path === path && textOf(text, use.span) === former.name;
    const follows = isOldName && (use.isCalled || name === basename(to));
    return follows ? { file: use.file, ...replaceMention(text, use, basename(to)) } : [];
  });
}

function followCommand(library: Library, { from, to }: Move): FileEdit[] {
  // A command that is made a skill takes the name of its new folder.
  const name = /\/([\w-]+)(\/SKILL)?\.md$/i.exec(to)?.[1];
  return name && isCommandFile(library, from) ? nameEdits(library, { kind: 'command', path: from }, name) : [];
}

/** The change goes ahead whatever we say, and the rules then speak of what is left. */
function unlessRefused(edits: () => FileEdit[]): FileEdit[] {
  try {
    return edits();
  } catch (error) {
    if (isUserError(error)) return [];
    throw error;
  }
}

/** A quick fix that moves a file, or changes the name of a skill or bundle, with the edits that keep their uses true. */
export function completeFix(library: Library, changes: readonly Change[]): Change[] {
  const moves = movesIn(changes);
  const edits = changes.flatMap((change) => {
    if (change.kind !== 'edit') return [];
    const renaming = renamingIn(library, change);
    const uses = renaming ? unlessRefused(() => nameEdits(library, renaming.subject, renaming.name)) : [];
    return [...change.edits.map((edit) => ({ ...edit, file: change.file })), ...uses];
  });
  return [
    ...changes.filter(({ kind }) => kind !== 'edit' && kind !== 'move'),
    ...byFile([...edits, ...(moves.length > 0 ? editsForMoves(library, moves) : [])]),
    ...changes.filter(({ kind }) => kind === 'move'),
  ];
}

/** Whether `completeFix` may have anything to add. */
export function affectsUses(library: Library, changes: readonly Change[]): boolean {
  return changes.some((change) => change.kind === 'move' || renamingIn(library, change) !== undefined);
}

function renamingIn(library: Library, change: Change): { subject: Subject; name: string } | undefined {
  const form = formAt(library, change.file);
  const before = scalarAt(form?.root, 'name')?.text;
  if (change.kind !== 'edit' || (form?.schema !== 'skill' && form?.schema !== 'bundle')) return undefined;
  const edited = applyEdits(library.files.read(change.file).text, change.edits);
  const name = scalarAt((form.schema === 'skill' ? parseHeader(edited) : parseYaml(edited))?.root, 'name')?.text;
  return before && name && name !== before ? { subject: { kind: form.schema, path: change.file }, name } : undefined;
}

export function skillNameEdits(library: Library, path: string, name: string): FileEdit[] {
  requireFreeSkillName(library, rootOf(library, path), path, name);
  return nameEdits(library, { kind: 'skill', path }, name);
}

export function nameEdits(library: Library, subject: Subject, name: string): FileEdit[] {
  return usesOf(library, subject).flatMap((use) => {
    const { text } = library.files.read(use.file);
    if (use.subject.kind !== subject.kind || textOf(text, use.span) === name) return [];
    // Where several roots are searched, the new name could come to mean another skill, or hide one.
    const holder = use.scope?.find(subject.kind === 'bundle' ? `@${name}` : name);
    if (holder) throw nameTaken(library, name, holder);
    return { file: use.file, ...replaceMention(text, use, name) };
  });
}
