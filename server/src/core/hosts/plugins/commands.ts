// The commands of a Claude Code plugin, under the names that the host gives them.
import { type Files, isFile } from '../../base/files.js';
import { basename, dirname, isInside, resolve } from '../../base/paths.js';
import { entriesAt, nodeAt } from '../../documents/yaml-tree.js';
import { type Declaration, markdownUnder, textAt } from './reading.js';
import type { PluginCommand, PluginSource } from './support.js';

export interface NamedCommand extends PluginCommand {
  /** The parts of its name after the plugin's. */
  readonly steps: readonly string[];
}

/** A folder that holds a skill.md, in any case, is that one command: nothing beside or below it is read. */
export function commandsUnder(files: Files, paths: readonly string[]): NamedCommand[] {
  return paths.flatMap((path) => {
    const all = markdownUnder(files, [path]);
    const leads = path.endsWith('.md') ? [] : all.filter(({ file }) => /\/skill\.md$/i.test(file));
    const leadOver = (file: string) =>
      leads.filter((lead) => isInside(dirname(lead.file), file)).sort((a, b) => a.steps.length - b.steps.length)[0];
    return all.flatMap(({ file, steps }) => {
      const lead = leadOver(file);
      if (!lead) return { file, steps, isNamedByFile: true };
      const ofFolder = steps.length > 1 ? steps.slice(0, -1) : [basename(path)];
      return lead.file === file ? { file, steps: ofFolder, isNamedByFile: false } : [];
    });
  });
}

/** `commands` may map names to files, or to texts that stand in the manifest itself. */
export function mappedCommands({ folder, files }: PluginSource, { file, node }: Declaration): NamedCommand[] {
  return entriesAt(nodeAt(node, 'commands')).flatMap(({ key, value }) => {
    const source = textAt(value, 'source');
    const holder = source ? resolve(folder, source.text) : textAt(value, 'content') && file;
    const isThere = holder && (holder === file || (isInside(folder, holder) && isFile(files, holder)));
    return isThere ? { file: holder, steps: [key.text], isNamedByFile: false } : [];
  });
}
