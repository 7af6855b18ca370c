import { entryAt } from '../../base/files.js';
import { ancestors, resolve } from '../../base/paths.js';
import { textOf } from '../../base/text.js';
import { quote } from '../../base/wording.js';
import { LEADING_PLUGIN_VARIABLE, writtenPaths } from '../../documents/written-paths.js';
import { nodeAt } from '../../documents/yaml-tree.js';
import { isLeftOut } from '../../project/ignoring.js';
import { manifestAt } from '../../project/plugins.js';
import { defineRule } from '../rule.js';
import { exampleSkill } from '../skills/examples.js';
import { reportEach } from '../skills/reporting.js';
import { exampleManifest } from './examples.js';
import { isCheckedWith, onTargetHosts, pluginsDescribedBy } from './faults.js';
import { goesOn, isNeeded } from './hook-commands.js';
import { commandsIn } from './hooks.js';

const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'sh ${CLAUDE_PLUGIN_ROOT}/hooks/start.sh' }] }] };
const PLUGIN = `${exampleManifest()}${exampleSkill()}=== hooks/hooks.json\n${JSON.stringify({ hooks }, undefined, 2)}\n`;

export const missingHookScript = defineRule({
  id: 'missing-hook-script',
  severity: 'error',
  summary: "A plugin's hook runs a file of the plugin that is not there.",
  why: 'The hook fails each time that it fires, and one that guards a tool can block it. A file that is only an argument, that the command tests for or can do without, or that Git ignores because a build makes it, is left alone.',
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
          commandsIn(nodeAt(node, 'hooks')).flatMap((command) => {
            const written = textOf(library.files.read(file).text, command.span);
            return writtenPaths(written, false).flatMap((named) => {
              const { variable, path: inside, span } = named;
              const target = resolve(plugin.folder, inside);
              if (!LEADING_PLUGIN_VARIABLE.test(variable) || entryAt(library.files, target)) return [];
              if (!isNeeded(written, named) || goesOn(library, written, named, target)) return [];
              const isBuilt = ancestors(target, plugin.folder)
                .slice(0, -1)
                .some((step) => isLeftOut(library, step, step !== target));
              const at = { start: command.span.start + span.start, end: command.span.start + span.end };
              return isBuilt
                ? []
                : { file, span: at, message: `The hook runs ${quote(inside, 200)}, which is not in the plugin` };
            });
          }),
        );
    });
    reportEach(
      context,
      [...new Map(missing.map((one) => [`${one.file} ${one.span.start}`, one])).values()],
      (report) => report,
    );
  },
});
