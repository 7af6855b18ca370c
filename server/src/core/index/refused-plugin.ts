import { quote } from '../base/wording.js';
import type { PluginFault } from '../hosts/plugins/support.js';
import type { LocatedReason } from '../hosts/verdict.js';

/** What a skill is told of the fault that stops its plugin, in a project and on a machine alike. */
export function missForRefusal(plugin: string, { harm, message, file, span }: PluginFault): LocatedReason {
  const outcome = harm === 'astray' ? 'is not installed' : 'is refused';
  const why = message.replace(/^\w/, (first) => first.toLowerCase());
  return { cause: 'refused-plugin', message: `the plugin ${quote(plugin)} ${outcome}: ${why}`, file, span };
}
