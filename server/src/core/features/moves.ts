// Repairing the paths that lead into and out of what is about to move.
import { type Move, movedBy } from '../base/changes.js';
import { basename, dirname, isInside, relative, resolve } from '../base/paths.js';
import { type Span, textOf } from '../base/text.js';
import { callablesNear, foldersInName, isCommandFile } from '../index/called-names.js';
import { isLink, pluginFolderAround, type Reference, startsAtPlugin } from '../index/references.js';
import { foundUnder, skillAround } from '../project/discovery.js';
import type { Library } from '../project/library.js';
import { markdownAt } from '../project/pages.js';
import { pluginsAround } from '../project/plugins.js';
import { projectOf } from '../project/project.js';
import { type FileEdit, replaceMention } from './edits.js';
import { type PagePath, skillHolding } from './page-paths.js';
import { redirect, respell } from './path-spelling.js';
import { search, type Use } from './search.js';

/** The edits name files by their old paths. A move that no skill or plugin has a part in is none of our business. */
export function repairPaths(library: Library, moves: readonly Move[]): FileEdit[] {
  const moved = (path: string) => movedBy(moves, path);
  const skillOf = (path: string) => skillHolding(library, path);
  const concernsSkills = ({ from, to }: Move) =>
    skillOf(from) !== undefined ||
    skillOf(to) !== undefined ||
    foundUnder(library, from).skills.length + pluginsAround(library, dirname(from)).length > 0;

  /** The folder of the skill that a path will lie in; in none, its own folder. */
  function skillFolderAfter(path: string): string {
    const skill = skillOf(path);
    const staysInSkill = skill !== undefined && isInside(dirname(moved(skill)), moved(path));
    return dirname(staysInSkill ? moved(skill) : (skillAround(library, dirname(moved(path))) ?? moved(path)));
  }

  /** What a path in `page` will start from. */
  function baseAfter(page: string, reference: PagePath): string {
    const { base, target, span, pathSpan } = reference;
    if (reference.isInstalled) return dirname(skillFolderAfter(target));
    const staysBelow = isInside(moved(base), moved(page));
    if (startsAtPlugin(library.files.read(page).text, reference))
      return (staysBelow ? undefined : pluginFolderAround(library, moved(page))) ?? moved(base);
    const skill = skillOf(page);
    const isPlainLink = isLink(reference) && pathSpan.start === span.start;
    const isFromSkill = skill !== undefined && base === dirname(skill);
    if (base === dirname(page) && (isPlainLink || !isFromSkill)) return dirname(moved(page));
    if (isFromSkill) return skillFolderAfter(page);
    return staysBelow ? moved(base) : projectOf(library, dirname(page));
  }

  function plainBaseAfter({ file, inCode }: Use, base: string): string {
    return inCode?.followsFile ? resolve(dirname(moved(file)), relative(dirname(file), base)) : moved(base);
  }

  /** What stands before the last colon of `plugin:name` or `plugin:folder:name`. */
  function repairPrefix({ file, span, subject: { kind, path } }: Use, pluginSpan: Span): FileEdit[] {
    const [before] = pluginsAround(library, dirname(path));
    const [after] = pluginsAround(library, dirname(moved(path)));
    if (!before || !after || moved(before.folder) !== before.folder || moved(path) === path) return [];
    const prefix = { start: pluginSpan.start, end: span.start - 1 };
    const written = textOf(library.files.read(file).text, prefix);
    const [plugin, ...folders] = written.split(':');
    const staysInPlugin = after.folder === before.folder;
    const isNamedByPlace = kind === 'subagent' || isCommandFile(library, path);
    const inUsualPlace = isNamedByPlace ? foldersInName(after, moved(path)) : undefined;
    const keepsFolders = staysInPlugin && basename(moved(path)) !== 'SKILL.md';
    const text = [staysInPlugin ? plugin : after.name, ...(inUsualPlace ?? (keepsFolders ? folders : []))].join(':');
    return text === written ? [] : [{ file, span: prefix, text }];
  }

  function repair(use: Use): FileEdit[] {
    const { file, subject, reference } = use;
    const base = reference?.base ?? use.base;
    if (use.pluginSpan) return repairPrefix(use, use.pluginSpan);
    if (subject.kind !== 'file' || base === undefined) return [];
    if (moved(file) === file && moved(subject.path) === subject.path) return [];
    const [newBase, target] = [reference ? baseAfter(file, reference) : plainBaseAfter(use, base), moved(subject.path)];
    const { text } = library.files.read(file);
    const written = textOf(text, reference?.pathSpan ?? use.span);
    // A path that climbs out of a folder and back in by name is broken by a new name, though the way is the same.
    const passesOldName = moves.some(
      ({ from, to }) => basename(from) !== basename(to) && written.includes(`../${basename(from)}/`),
    );
    if (relative(newBase, target) === relative(base, subject.path) && !passesOldName) return [];
    if (!reference) return [{ file, ...replaceMention(text, use, respell(written, newBase, target)) }];
    if (!startsAtPlugin(text, reference) && ![file, moved(file), subject.path].some(skillOf)) return [];
    const edit = { file, ...redirect(library, file, reference, newBase, target) };
    return [edit, ...repairLabel(library, file, reference, target)];
  }

  const paths = moves.map(({ from }) => from);
  // A call holds the name of what moves, and nothing of its path.
  const called = paths.flatMap((from) => callablesNear(library, from).filter(({ path }) => isInside(from, path)));
  const names = [...paths.map(basename), ...called.map(({ name }) => name)];
  return search(library, { paths, names, isWide: moves.some(concernsSkills) }).flatMap(repair);
}

/** `[api.md](references/api.md)` shows the file's name, which should not go stale. */
function repairLabel(library: Library, file: string, reference: Reference, target: string): FileEdit[] {
  const [before, after] = [basename(reference.target), basename(target)];
  const link =
    before !== after &&
    markdownAt(library, file).links.find(({ destination }) => destination.start === reference.span.start);
  const label = link && /^(!?\[`?)([^\]`]*)`?\]\(/.exec(textOf(library.files.read(file).text, link.span));
  if (!link || !label || label[2] !== before || /[[\]`]/.test(after)) return [];
  const start = link.span.start + (label[1]?.length ?? 0);
  return [{ file, span: { start, end: start + before.length }, text: after }];
}
