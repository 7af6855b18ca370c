import { editFile } from '../../../base/changes.js';
import { isFolder } from '../../../base/files.js';
import { basename, dirname, isInside, resolve } from '../../../base/paths.js';
import { quote } from '../../../base/wording.js';
import { projectOf } from '../../../project/project.js';
import { defineRule, type Report, unsafeFix } from '../../rule.js';
import { exampleSkill } from '../examples.js';

export const flattenedSymlink = defineRule({
  id: 'flattened-symlink',
  severity: 'error',
  summary: "A skill's file or folder is a text file that holds only a path: it was a symlink.",
  why: 'Where Git may not make symlinks, as on Windows by default, it writes the target into a plain file. No host loads that. Check out again with `core.symlinks=true`, or keep a real copy. A page that `SKILL.md` does not name is info.',
  example: {
    bad: `${exampleSkill()}=== .claude/skills/pdf/SKILL.md\n../../../skills/pdf/SKILL.md`,
    good: exampleSkill(),
  },
  page({ library, path, text, report }, skillPath) {
    const target = flattenedTarget(text);
    // CLAUDE.md beside AGENTS.md is another name for the same notes, and no page of the skill.
    if (!target || (target === 'AGENTS.md' && path !== skillPath)) return;
    const { files } = library;
    const file = resolve(dirname(path), target);
    const isOurs = isInside(files.realPath(projectOf(library, dirname(path))), files.realPath(file));
    const copy = isOurs && file !== path ? files.read(file).text : '';
    if (path !== skillPath && !copy) return;
    const edit = { span: { start: 0, end: text.length }, text: copy };
    report({
      severity: path === skillPath || files.read(skillPath).text.includes(basename(path)) ? 'error' : 'info',
      ...holdsOnly(target, path === skillPath ? 'no host loads it' : 'the model reads nothing else'),
      fixes: copy ? [unsafeFix('Replace it with a copy of that file', editFile(path, edit))] : [],
    });
  },
  kinds: ['pointer'],
  file({ library, path, text, report }) {
    const target = text.length < 1000 ? /^[^\n]*\/[^\n]*?(?=\s*$)|^[\w.-]+(?=\s*$)/.exec(text)?.[0] : undefined;
    if (target && (/^\.\.\/\S+$/.test(target) || isFolder(library.files, resolve(dirname(path), target)))) {
      report(holdsOnly(target, 'no host finds what that folder holds'));
    }
  },
});

function holdsOnly(target: string, consequence: string): Report {
  return {
    span: { start: 0, end: target.length },
    message: `The file holds only the path ${quote(target, 200)}: Git checked out a symlink as text, and ${consequence}`,
  };
}

export function flattenedTarget(text: string): string | undefined {
  return text.length < 1000 ? /^(?:\.{0,2}\/.*|\S+)\.md(?=\s*$)/i.exec(text)?.[0] : undefined;
}
