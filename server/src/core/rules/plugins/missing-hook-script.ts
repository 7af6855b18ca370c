import { entryAt, isFile } from '../../base/files.js';
import { ancestors, resolve } from '../../base/paths.js';
import { textOf } from '../../base/text.js';
import { quote } from '../../base/wording.js';
import { LEADING_PLUGIN_VARIABLE, writtenPaths } from '../../documents/written-paths.js';
import { nodeAt, type YamlScalar } from '../../documents/yaml-tree.js';
import { pluginFolderAround } from '../../index/references.js';
import { isLeftOut } from '../../project/ignoring.js';
import type { Library } from '../../project/library.js';
import { placeOf } from '../../project/places.js';
import { manifestAt } from '../../project/plugins.js';
import { defineRule, type Report, safeFix } from '../rule.js';
import { exampleSkill } from '../skills/examples.js';
import { reportEach } from '../skills/reporting.js';
import { mayRunOnClaudeCode } from '../skills/settings/claude-code.js';
import { exampleManifest } from './examples.js';
import { isCheckedWith, onTargetHosts, pluginsDescribedBy } from './faults.js';
import { goesOn, isNeeded, isRunDirectly } from './hook-commands.js';
import { commandsIn } from './hooks.js';

const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'sh ${CLAUDE_PLUGIN_ROOT}/hooks/start.sh' }] }] };
const PLUGIN = `${exampleManifest()}${exampleSkill()}=== hooks/hooks.json\n${JSON.stringify({ hooks }, undefined, 2)}\n`;

export const missingHookScript = defineRule({
  id: 'missing-hook-script',
  severity: 'error',
  summary: 'A hook of a plugin or a skill runs a file that is not there, or is not executable.',
  why: "The hook fails each time that it fires, and one that guards a tool then blocks all or nothing. A skill's hook starts in the user's project, not in the skill's folder. A file that is only an argument, that the command tests for or can do without, or that Git ignores because a build makes it, is left alone.",
  example: { bad: PLUGIN, good: `${PLUGIN}=== hooks/start.sh\n` },
  kinds: ['manifest', 'hooks'],
  file(context) {
    const { library, path } = context;
    const missing = pluginsDescribedBy(library, path).flatMap((plugin) => {
      const files = new Set(onTargetHosts(library, plugin).flatMap(({ hookFiles = [] }) => hookFiles));
      const holders = [
        ...[...files].map((file) => ({ file, node: manifestAt(library, file).root })),
        ...plugin.manifests.map(({ path: file, root }) => ({ file, node: root })),
        ...plugin.entries,
      ];
      return holders
        .filter(({ file }) => isCheckedWith(library, file, path, plugin))
        .flatMap(({ file, node }) =>
          commandsIn(nodeAt(node, 'hooks')).flatMap((command) => faultsOf(library, file, command, plugin.folder)),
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
    const commands = commandsIn(nodeAt(header?.root, 'hooks'));
    if (commands.length === 0 || !mayRunOnClaudeCode(context)) return;
    const plugin = pluginFolderAround(library, path);
    const faults = commands.flatMap((command) => [
      // A missing one is a missing reference, like any other path of the skill.
      ...(plugin ? faultsOf(library, path, command, plugin).filter(({ fixes }) => fixes) : []),
      ...fromSkillFolder(library, path, command, folder),
    ]);
    reportEach(context, faults, (report) => report);
  },
});

type FileReport = Report & { readonly file: string };

function pathsIn(library: Library, file: string, command: YamlScalar) {
  const written = textOf(library.files.read(file).text, command.span);
  const { start } = command.span;
  return writtenPaths(written, false).map((named) => ({
    written,
    named,
    span: { start: start + named.span.start, end: start + named.span.end },
  }));
}

function faultsOf(library: Library, file: string, command: YamlScalar, plugin: string): FileReport[] {
  return pathsIn(library, file, command).flatMap(({ written, named, span }): FileReport | [] => {
    if (!LEADING_PLUGIN_VARIABLE.test(named.variable)) return [];
    const target = resolve(plugin, named.path);
    const runs = `The hook runs ${quote(named.path, 200)}`;
    if (entryAt(library.files, target)) {
      const isBlocked = isRunDirectly(written, named) && library.files.facts(target)?.isExecutable === false;
      const fixes = [safeFix('Make the script executable', { kind: 'make-executable', file: target })];
      return isBlocked ? { file, span, message: `${runs}, which is not executable`, fixes } : [];
    }
    if (!isNeeded(written, named) || goesOn(library, written, named, target)) return [];
    const isBuilt = ancestors(target, plugin)
      .slice(0, -1)
      .some((step) => isLeftOut(library, step, step !== target));
    return isBuilt ? [] : { file, span, message: `${runs}, which is not in the plugin` };
  });
}

/** A hook starts in the user's project. */
function fromSkillFolder(library: Library, file: string, command: YamlScalar, folder: string): FileReport[] {
  const project = placeOf(folder)?.base;
  return pathsIn(library, file, command).flatMap(({ written, named, span }) => {
    const isOwn = (base: string | undefined) => base !== undefined && isFile(library.files, resolve(base, named.path));
    if (named.variable || !isOwn(folder) || isOwn(project) || /\bcd /.test(written) || !isNeeded(written, named))
      return [];
    return {
      file,
      span,
      message: `The hook looks for ${quote(named.path, 200)} in the user's project, and not in the skill`,
    };
  });
}
