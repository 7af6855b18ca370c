import { entryAt } from '../../base/files.js';
import { ancestors, child, isInside, resolve } from '../../base/paths.js';
import { type Span, textOf } from '../../base/text.js';
import { parseJson } from '../../documents/json.js';
import { isMarketplace, manifestOwnerOf } from '../../documents/plugin-files.js';
import { textsAt } from '../../hosts/plugins/reading.js';
import { isGitIgnored } from '../../project/ignoring.js';
import type { Library } from '../../project/library.js';
import { defineRule } from '../rule.js';
import { exampleSkill } from '../skills/examples.js';
import { exampleManifest } from './examples.js';
import { reportFaults } from './faults.js';
import { reportIgnored, reportSubmodules } from './left-by-git.js';

const listing = (path: string) => exampleManifest({ skills: [path] }) + exampleSkill();

export const brokenPluginPath = defineRule({
  id: 'broken-plugin-path',
  severity: 'error',
  summary:
    'A path in a manifest or marketplace is missing, of the wrong kind, ignored by Git, or a symlink that is not installed.',
  why: 'The plugin installs without those skills, and mostly in silence. `skills` takes folders, never files or patterns. Codex copies a plugin without its symlinks, and Codex and Copilot clone a marketplace without its submodules. What Git ignores is there for you and not for your users, unless it is committed all the same. A path that the build of an npm package makes is left alone, and so is the usual folder of a part that the plugin lacks. A missing command, subagent or file of hooks is a warning.',
  example: { bad: listing('./skills/pdf/SKILL.md'), good: listing('./skills/pdf') },
  kinds: ['manifest'],
  file(context) {
    const { library } = context;
    reportFaults(context, 'path', ({ file, span }) => !isBuiltForPackage(library, file, span));
    reportIgnored(context);
    reportSubmodules(context);
  },
});

/** The package that is published has what its build makes, though the repository does not. */
function isBuiltForPackage(library: Library, manifest: string, span: Span): boolean {
  const folder = manifestOwnerOf(manifest);
  if (folder === undefined || isMarketplace(manifest)) return false;
  const named = resolve(folder, textOf(library.files.read(manifest).text, span).slice(1, -1));
  const published = textsAt(parseJson(library.files.read(child(folder, 'package.json')).text).root, 'files');
  return (
    published.some(({ text }) => isInside(resolve(folder, text), named)) &&
    !entryAt(library.files, named) &&
    ancestors(named, folder).some((step) => step !== folder && isGitIgnored(library, step, true))
  );
}
