import type { Change, Move } from '../base/changes.js';
import { UserError } from '../base/errors.js';
import { entryAt } from '../base/files.js';
import { basename, child, dirname, isInside, relative, resolve } from '../base/paths.js';
import { applyEdits, type Span, textOf } from '../base/text.js';
import { quote } from '../base/wording.js';
import { CONFIG_NAME } from '../documents/config.js';
import { findHeader } from '../documents/header.js';
import { parseMarkdown } from '../documents/markdown.js';
import { entryOf, nodeAt } from '../documents/yaml-tree.js';
import { bundleAt } from '../index/bundles.js';
import { callablesNear, isCommandFile, subagentNameOf } from '../index/called-names.js';
import { linksTo } from '../index/links.js';
import { recordedAt } from '../index/mirror-records.js';
import { isSkillFile, nameOf, originalOf, rootOf } from '../index/skills.js';
import { isReadOnly } from '../index/sources.js';
import { embeddingOf } from '../project/embedded.js';
import type { Library } from '../project/library.js';
import { markdownAt } from '../project/pages.js';
import { isProgram, programsSeenFrom } from '../project/programs.js';
import { projectOf } from '../project/project.js';
import { byFile, type FileEdit } from './edits.js';
import { followMoves, nameEdits, skillNameEdits } from './following.js';
import { formAt } from './forms.js';
import { headingNamed, type Mention, mentionAt, type Subject } from './mentions.js';
import { repairPaths } from './moves.js';
import {
  nameTaken,
  requireAbsent,
  requireFreeBundleName,
  requireFreeSkillName,
  requireWellFormed,
  shownPath,
} from './names.js';
import { search } from './search.js';

/** What would be renamed from here, and its present name. Throws for something that cannot be. */
export function prepareRename(
  library: Library,
  path: string,
  offset: number,
): { span: Span; name: string } | undefined {
  const mention = mentionAt(library, path, offset);
  if (!mention) return undefined;
  const { subject, span, reference } = mention;
  requireEditable(library, path, subject);
  if (subject.kind === 'file')
    return { span: reference?.pathSpan ?? span, name: relative(baseOf(mention), subject.path) };
  const heading = subject.kind === 'heading' ? headingNamed(library, subject.path, subject.name) : undefined;
  return { span, name: textOf(library.files.read(heading ? subject.path : path).text, heading?.titleSpan ?? span) };
}

export function renameAt(library: Library, path: string, offset: number, newName: string): Change[] | undefined {
  const mention = mentionAt(library, path, offset);
  if (!mention) return undefined;
  const { subject } = mention;
  requireEditable(library, path, subject);
  if (subject.kind === 'file')
    return moveFile(library, { from: subject.path, to: resolve(baseOf(mention), newName.trim()) });
  if (subject.kind === 'heading') return renameHeading(library, subject.path, subject.name, newName.trim());
  if (subject.kind === 'source') return renameSource(library, subject, newName.trim());
  if (subject.kind === 'subagent' || subject.kind === 'command') return renameCalled(library, subject, newName.trim());
  return renameFile(library, subject.path, newName);
}

/** Renames the skill or bundle that a file is. */
export function renameFile(library: Library, path: string, newName: string): Change[] {
  const kind = isSkillFile(library, path) ? 'skill' : 'bundle';
  requireEditable(library, path, { kind, path });
  if (kind === 'bundle') return renameBundle(library, path, newName.trim().replace(/^@/, ''));
  return renameSkill(library, originalOf(library, path) ?? path, newName.trim());
}

/** The refusals of `renameFile` that need no search, for use while the name is being typed. */
export function checkNewName(library: Library, path: string, name: string): void {
  if (isSkillFile(library, path)) requireFreeSkillName(library, rootOf(library, path), path, name);
  else if (bundleAt(library, path).name !== name) requireFreeBundleName(library, bundleAt(library, path).root, name);
}

function baseOf({ reference, base, subject }: Mention): string {
  return reference?.base ?? base ?? dirname(subject.path);
}

function requireEditable(library: Library, from: string, { path, kind }: Subject): void {
  const { openedFolders, files } = library;
  const tops = [...openedFolders, projectOf(library, dirname(from))];
  const file = embeddingOf(library, path)?.file ?? path;
  if (isReadOnly(library, file) || !tops.some((top) => isInside(top, path))) {
    throw new UserError(`This ${kind} comes from outside the project; rename it where it is kept.`);
  }
  if (file !== path && basename(file) !== CONFIG_NAME) {
    throw new UserError(`This ${kind} is written inside ${basename(file)}; change its name there.`);
  }
  const project = projectOf(library, dirname(from));
  if (isProgram(library, from) && !programsSeenFrom(library, project).includes(from)) {
    throw new UserError(
      `A search would miss ${shownPath(library, from)}; name it under "code" in ${CONFIG_NAME} first.`,
    );
  }
  if (kind !== 'file' && files.read(path).problem)
    throw new UserError(`${shownPath(library, path)} cannot be read as UTF-8 text.`);
}

function renameSkill(library: Library, path: string, name: string): Change[] {
  if (nameOf(library, path) === name && basename(dirname(path)) === name) return [];
  const edits = skillNameEdits(library, path, name);
  const from = dirname(path);
  // A skill that is the whole repository may differ from its clone's folder, which is not ours to move.
  const isTop = projectOf(library, from) === from || library.openedFolders.includes(from);
  if (isTop || basename(from) === name || embeddingOf(library, path)) return byFile(edits);
  const link = linksTo(library, path)
    .flatMap((linked) => [linked, dirname(linked)])
    // The next export replaces a link that it made.
    .find((linked) => entryAt(library.files, linked)?.isLink && recordedAt(library, linked).length === 0);
  if (link) {
    throw new UserError(
      `The symlink ${shownPath(library, link)} would break. Remove it, rename the skill, and link it again.`,
    );
  }
  return withMove(library, edits, { from, to: child(dirname(from), name) });
}

function renameBundle(library: Library, path: string, name: string): Change[] {
  const { root, name: before } = bundleAt(library, path);
  if (before === name) return [];
  if (before === undefined) throw new UserError(`${shownPath(library, path)} has no name yet.`);
  requireFreeBundleName(library, root, name);
  const edits = nameEdits(library, { kind: 'bundle', path }, name);
  const extension = basename(path).slice(before.length);
  const to = child(dirname(path), name + extension);
  // The file's name plays no part, so it follows only where it matched and can.
  const follows =
    basename(dirname(path)) === 'bundles' && basename(path).startsWith(before) && /^\.ya?ml$/i.test(extension);
  return follows && !entryAt(library.files, to) ? withMove(library, edits, { from: path, to }) : byFile(edits);
}

/** A command is named by its file. A subagent's file follows where it bore the name. */
function renameCalled(library: Library, subject: Subject, name: string): Change[] {
  const { kind, path } = subject;
  if (kind === 'command' && !isCommandFile(library, path))
    throw new UserError("This command has its name from its folder or from the plugin's manifest. Rename it there.");
  const before = kind === 'command' ? basename(path).replace(/\.md$/, '') : subagentNameOf(library, path);
  if (before === name) return [];
  requireWellFormed(name);
  const near = callablesNear(library, path);
  const listed = near.find((one) => one.path === path && !one.isAlias)?.name ?? '';
  const newListed = listed.slice(0, listed.lastIndexOf(':') + 1) + name;
  // Calls may leave out the folders, so the bare name must be free too.
  const holder = near
    .filter((one) => kind === 'command' || one.kind === kind)
    .find((one) => one.name === newListed || (one.name === name && (kind === 'subagent' || !one.isAlias)));
  if (holder) throw nameTaken(library, name, holder.path);
  const edits = nameEdits(library, subject, name);
  const to = child(dirname(path), `${name}.md`);
  return basename(path) === `${before}.md` ? withMove(library, edits, { from: path, to }) : byFile(edits);
}

function renameSource(library: Library, subject: Subject, name: string): Change[] {
  if (subject.name === name) return [];
  requireWellFormed(name);
  if (entryOf(nodeAt(formAt(library, subject.path)?.root, 'sources'), name)) {
    throw new UserError(`There is a source ${quote(name)} already.`);
  }
  return byFile(nameEdits(library, subject, name));
}

function moveFile(library: Library, move: Move): Change[] {
  const { from, to } = move;
  if (from === to) return [];
  const project = projectOf(library, dirname(from));
  if (isInside(from, to) || !isInside(project, to) || library.openedFolders.some((folder) => isInside(from, folder))) {
    throw new UserError(`${shownPath(library, from)} cannot be moved to ${relative(project, to)}.`);
  }
  requireAbsent(library, to);
  return [...followMoves(library, [move]), { kind: 'move', file: from, to }];
}

function withMove(library: Library, edits: readonly FileEdit[], move: Move): Change[] {
  requireAbsent(library, move.to);
  return [...byFile([...edits, ...repairPaths(library, [move])]), { kind: 'move', file: move.from, to: move.to }];
}

function renameHeading(library: Library, page: string, slug: string, title: string): Change[] {
  const { text } = library.files.read(page);
  const { headings } = markdownAt(library, page);
  const heading = headingNamed(library, page, slug);
  if (!heading) return [];
  const edit = { span: heading.titleSpan, text: title };
  const renamed = applyEdits(text, [edit]);
  const header = findHeader(renamed);
  const after = parseMarkdown(renamed, header?.closer ? header.bodyStart : 0).headings;
  if (title === '' || /[\r\n]/.test(title) || after.length !== headings.length) {
    throw new UserError('A heading is one line of text.');
  }
  // Headings with one title are numbered in order, so others may get new anchors too.
  const slugs = new Map(headings.map((before, index) => [before.slug, after[index]?.slug]));
  const around = isSkillFile(library, page) ? dirname(page) : page;
  const anchors = search(library, { paths: [around], names: [basename(around)], isWide: true }).flatMap((use) => {
    const { file, span, subject, isDeclaration } = use;
    const newSlug = subject.kind === 'heading' && subject.path === page ? slugs.get(subject.name) : undefined;
    return isDeclaration || newSlug === undefined || newSlug === subject.name ? [] : { file, span, text: newSlug };
  });
  return byFile([{ file: page, ...edit }, ...anchors]);
}
