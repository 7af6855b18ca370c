import { entryAt, isFile } from '../../base/files.js';
import { ancestors, resolve } from '../../base/paths.js';
import { quote } from '../../base/wording.js';
import { LEADING_PLUGIN_VARIABLE, writtenPaths } from '../../documents/written-paths.js';
import { nodeAt, type YamlNode, type YamlScalar } from '../../documents/yaml-tree.js';
import { pluginFolderAround } from '../../index/references.js';
import { isLeftOut } from '../../project/ignoring.js';
import type { Library } from '../../project/library.js';
import { placeOf } from '../../project/places.js';
import { declarationsOf, manifestAt } from '../../project/plugins.js';
import { defineRule, type Report } from '../rule.js';
import { exampleSkill } from '../skills/examples.js';
import { makingExecutable } from '../skills/references/script-not-executable.js';
import { reportEach } from '../skills/reporting.js';
import { mayRunOnClaudeCode } from '../skills/settings/claude-code.js';
import { exampleManifest } from './examples.js';
import { isCheckedWith, onTargetHosts, pluginsDescribedBy } from './faults.js';
import { goesOn, isNeeded, isRunDirectly } from './hook-commands.js';
import { commandsIn } from './hooks.js';

const HOOKS = { SessionStart: [{ hooks: [{ type: 'command', command: 'sh ${CLAUDE_PLUGIN_ROOT}/hooks/start.sh' }] }] };
const PLUGIN = `${exampleManifest()}${exampleSkill()}=== hooks/hooks.json\n${JSON.stringify({ hooks: HOOKS }, undefined, 2)}\n`;

export const missingHookScript = defineRule({
  id: 'missing-hook-script',
  severity: 'error',
  summary:
    "A hook runs a plugin's file that is missing or not executable, or a skill's file by a path that does not lead there.",
  why: "The hook fails each time that it fires, and one that guards a tool then blocks all or nothing. A skill's hook starts in the user's project, not in the skill's folder. A file that is only an argument, that the command tests for or can do without, or that Git ignores because a build makes it, is left alone.",
  example: { bad: PLUGIN, good: `${PLUGIN}=== hooks/start.sh\n` },
  kinds: ['manifest', 'hooks'],
  file(context) {
    const { library, path } = context;
    const missing = pluginsDescribedBy(library, path).flatMap((plugin) => {
      const files = new Set(onTargetHosts(library, plugin).flatMap(({ hookFiles = [] }) => hookFiles));
      const holders = [
        ...[...files].map((file) => ({ file, node: manifestAt(library, file).root })),
        ...declarationsOf(plugin),
      ];
      return holders
        .filter(({ file }) => isCheckedWith(library, file, path, plugin))
        .flatMap(({ file, node }) =>
          [missingIn, notExecutableIn].flatMap((find) => find(library, file, nodeAt(node, 'hooks'), plugin.folder)),
        );
    });
    reportEach(
      context,
      [...new Map(missing.map((one) => [`${one.file} ${one.span.start}`, one])).values()],
      (report) => report,
    );
  },
  skill(context, { header, folder }) {
    const { library, path } = context;
    const hooks = nodeAt(header?.root, 'hooks');
    if (!hooks || !mayRunOnClaudeCode(context)) return;
    // A file that is missing is a missing reference, like any other path of the skill.
    const plugin = pluginFolderAround(library, path);
    const faults = [
      ...(plugin ? notExecutableIn(library, path, hooks, plugin) : []),
      ...fromSkillFolder(library, path, hooks, folder),
    ];
    reportEach(context, faults, (report) => report);
  },
});

type FileReport = Report & { readonly file: string };
type Hooks = YamlNode | undefined;

function pathsIn(library: Library, file: string, commands: readonly YamlScalar[]) {
  return commands.flatMap(({ span: { start, end } }) => {
    const written = library.files.read(file).text.slice(start, end);
    return writtenPaths(written, false).map((named) => ({
      written,
      named,
      isOfPlugin: LEADING_PLUGIN_VARIABLE.test(named.variable),
      span: { start: start + named.span.start, end: start + named.span.end },
    }));
  });
}

function missingIn(library: Library, file: string, hooks: Hooks, plugin: string): FileReport[] {
  return pathsIn(library, file, commandsIn(hooks)).flatMap(({ written, named, isOfPlugin, span }) => {
    const target = resolve(plugin, named.path);
    if (!isOfPlugin || entryAt(library.files, target)) return [];
    if (!isNeeded(written, named) || goesOn(library, written, named, target)) return [];
    const isBuilt = ancestors(target, plugin)
      .slice(0, -1)
      .some((step) => isLeftOut(library, step, step !== target));
    return isBuilt
      ? []
      : { file, span, message: `The hook runs ${quote(named.path, 200)}, which is not in the plugin` };
  });
}

function notExecutableIn(library: Library, file: string, hooks: Hooks, plugin: string): FileReport[] {
  // What stands in `args` is handed to an interpreter.
  return pathsIn(library, file, commandsIn(hooks, /^(command|bash)$/)).flatMap(
    ({ written, named, isOfPlugin, span }) => {
      const target = resolve(plugin, named.path);
      if (!isOfPlugin || !isRunDirectly(written, named) || !isFile(library.files, target)) return [];
      if (library.files.facts(target)?.isExecutable !== false) return [];
      const fixes = [makingExecutable(target)];
      return { file, span, message: `The hook runs ${quote(named.path, 200)}, which is not executable`, fixes };
    },
  );
}

/** A hook starts in the user's project. */
function fromSkillFolder(library: Library, file: string, hooks: Hooks, folder: string): FileReport[] {
  const project = placeOf(folder)?.base;
  return pathsIn(library, file, commandsIn(hooks)).flatMap(({ written, named, span }) => {
    const isIn = (base: string | undefined) => base !== undefined && isFile(library.files, resolve(base, named.path));
    if (named.variable || !isIn(folder) || isIn(project) || /\bcd /.test(written) || !isNeeded(written, named))
      return [];
    const message = `The hook looks for ${quote(named.path, 200)} in the user's project, and not in the skill`;
    return { file, span, message };
  });
}
