import type { Discovery } from '../host.js';

/** For a host that scans nothing by itself: it is given a folder, whose direct children are tried. */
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
