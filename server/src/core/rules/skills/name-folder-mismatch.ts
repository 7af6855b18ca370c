import { editFile } from '../../changes.js';
import { replaceScalar } from '../../documents/yaml-spelling.js';
import { scalarAt } from '../../documents/yaml-tree.js';
import { isGitTop } from '../../library/project.js';
import { basename } from '../../paths.js';
import { quote } from '../../wording.js';
import { defineRule, unsafeFix } from '../rule.js';

export const nameFolderMismatch = defineRule({
  id: 'name-folder-mismatch',
  severity: 'error',
  summary: "A skill's name differs from its folder's name.",
  why: 'The specification requires the two to match. Some hosts list a skill under one and look it up by the other.',
  example: {
    bad: '=== skills/pdf/SKILL.md\n---\nname: pdf-tools\ndescription: Fills in PDF forms.\n---\nFill in each field.\n',
    good: '=== skills/pdf/SKILL.md\n---\nname: pdf\ndescription: Fills in PDF forms.\n---\nFill in each field.\n',
  },
  skill({ library, path, report }, { header, folder }) {
    const name = scalarAt(header?.root, 'name');
    const folderName = basename(folder);
    // A clone's folder has whatever name its user gave it.
    if (!name || name.text.normalize() === folderName.normalize() || isGitTop(library, folder)) return;
    report({
      span: name.span,
      message: `Skill name ${quote(name.text)} differs from its folder ${quote(folderName)}`,
      fixes: [unsafeFix(`Change the name to ${quote(folderName)}`, editFile(path, replaceScalar(name, folderName)))],
    });
  },
});
