import type { Discovery } from '../host.js';

/** A framework scans nothing by itself: the application names a folder, whose direct children are tried. */
export const NAMED_FOLDER: Discovery = {
  folders: [],
  userFolders: [],
  impliedBy: [],
  fileNames: ['SKILL.md'],
  depth: 1,
  findsNestedSkills: false,
  findsDotFolders: true,
  followsLinkedFile: true,
};
