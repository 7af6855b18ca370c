import { editFile } from '../../../base/changes.js';
import { isFile } from '../../../base/files.js';
import { child, dirname, isInside, resolve } from '../../../base/paths.js';
import { type Span, textOf } from '../../../base/text.js';
import { quote } from '../../../base/wording.js';
import { entryOf, nodeAt } from '../../../documents/yaml-tree.js';
import { claudeCode } from '../../../hosts/assistants/claude-code/index.js';
import { markdownUnder, textsAt } from '../../../hosts/plugins/reading.js';
import {
  callablesOf,
  isKnownToNamesake,
  pluginsKnownAt,
  projectCommandNamed,
  type QualifiedName,
  qualifiedNamesIn,
  subagentNameOf,
} from '../../../index/called-names.js';
import { descriptionOf, nameOf } from '../../../index/skills.js';
import { declarationsOf, marketplaceNameIn, type Plugin } from '../../../project/plugins.js';
import { defineRule, type RuleContext, unsafeFix } from '../../rule.js';
import { exampleSkill } from '../examples.js';
import { lineAround, nearestTo, reportEach } from '../reporting.js';
import { isCall, isOrdered } from './calls.js';
import { teachesAuthoring } from './intent.js';
import { isSampleText } from './pages.js';

const calling = (name: string) =>
  `=== .claude-plugin/plugin.json\n{ "name": "office" }\n${exampleSkill({ body: `Then use the skill office:${name}.` })}${exampleSkill({ folder: 'skills/sign', description: 'Signs contracts.' })}`;

export const unknownPluginSkill = defineRule({
  id: 'unknown-plugin-skill',
  severity: 'warning',
  summary: 'A skill calls `plugin:name`, and that plugin of the project has no such skill, command or subagent.',
  why: "The call fails, and the model carries on without it. Other words with a colon, such as `test:unit`, are left alone unless they follow a slash or their line speaks of a skill or an agent. So are examples, logs, names that their line, column or heading says are gone or yet to come, skills that Git ignores or that lie in an empty submodule, plugins from elsewhere, and skills about writing plugins. A name that a sentence only speaks of or calls optional, that only the project's own commands have, or that is a command or subagent in a plugin for Codex alone, is info.",
  example: { bad: calling('signs'), good: calling('sign') },
  page(context, skillPath) {
    const { library, path, text } = context;
    const unknown = qualifiedNamesIn(library, path).filter(
      ({ plugin, folders, name, span }) =>
        // With more colons it is mostly a key in a namespace.
        folders === '' &&
        // A name may go on past a sign, as `plan+approve` does.
        !callablesOf(library, plugin.key).some(
          (one) => one.name.startsWith(name) && text.startsWith(one.name, span.start),
        ),
    );
    if (unknown.length === 0 || isSampleText(skillPath, path)) return;
    if (teachesAuthoring(nameOf(library, skillPath), descriptionOf(library, skillPath))) return;
    const calls = unknown.filter(
      (called) =>
        isCall(context, called) &&
        !isWorkflow(context, called) &&
        !isNamedInManifest(called) &&
        !isGeminiCommand(context, called) &&
        !isPartOnOtherHost(context, called) &&
        !installsNamesake(context, skillPath, called) &&
        !isKnownToNamesake(library, path, called),
    );
    reportEach(context, calls, ({ plugin, pluginSpan, name, span }) => {
      const isLocal = projectCommandNamed(library, path, `${plugin.name}:${name}`) !== undefined;
      const severity =
        isOrdered(context, pluginSpan.start) && !isLocal && !isPortedCall(text, plugin, pluginSpan)
          ? 'warning'
          : 'info';
      const names = callablesOf(library, plugin.key).map((one) => one.name);
      const holder = [...pluginsKnownAt(library, path).values()].find(({ key }) =>
        callablesOf(library, key).some((one) => one.name === name),
      );
      const nearest = nearestTo(name, names);
      const meant = holder ? `${holder.name}:${name}` : nearest && `${plugin.name}:${nearest}`;
      const whole = { start: pluginSpan.start, end: span.end };
      const misnamed = callablesOf(library, plugin.key).find((one) => one.name === textOf(text, whole));
      if (misnamed) {
        const listed = quote(`${plugin.name}:${misnamed.name}`);
        const message = `Claude Code lists this subagent as ${listed}, since its own "name" has the plugin's in it already`;
        return { span: whole, severity, message, related: [{ file: misnamed.path, message: 'The subagent' }] };
      }
      const unread = child(plugin.folder, `commands/${name}.md`);
      if (isFile(library.files, unread) && plugin.hosts.includes(claudeCode)) {
        const lead = [...(library.files.list(dirname(unread))?.keys() ?? [])].find((one) => /^skill\.md$/i.test(one));
        const cause = lead ? `commands/${lead} makes that folder one command` : '"commands" names others in its place';
        const message = `Claude Code does not load commands/${name}.md: ${cause}`;
        return { span: whole, severity, message, related: [{ file: unread, message: 'The command' }] };
      }
      return {
        span: whole,
        severity,
        message: `The plugin ${quote(plugin.name)} has no skill, command or subagent ${quote(name)}`,
        fixes: meant ? [unsafeFix(`Change to ${quote(meant)}`, editFile(path, { span: whole, text: meant }))] : [],
      };
    });
  },
});

/** A plugin for Codex alone has skills only. Its pages often keep the commands and subagents of another host's version. */
function isPortedCall(text: string, { hosts }: Plugin, { start }: Span): boolean {
  const isCommandOrAgent = text[start - 1] === '/' || /agent/i.test(textOf(text, lineAround(text, start)));
  return isCommandOrAgent && hosts.every(({ id }) => id === 'codex');
}

/** A plugin's workflow scripts are called in the same way. */
function isWorkflow({ library: { files } }: RuleContext, { plugin, name }: QualifiedName): boolean {
  const folder = child(plugin.folder, 'workflows');
  const declared = (file: string) => /\bname: *['"]([\w-]+)/.exec(files.read(child(folder, file)).text)?.[1];
  return [...(files.list(folder)?.keys() ?? [])].some((file) => file.endsWith('.js') && declared(file) === name);
}

function isPartOnOtherHost({ library }: RuleContext, { plugin, name }: QualifiedName): boolean {
  if (!plugin.hosts.some((host) => host.plugins?.hasNamedParts)) return false;
  const paths = ['agents', 'commands'].flatMap((key) => [
    key,
    ...plugin.manifests.flatMap(({ root }) => textsAt(root, key).map(({ text }) => text)),
  ]);
  const parts = markdownUnder(
    library.files,
    paths.map((path) => resolve(plugin.folder, path)),
  );
  return parts.some(({ file, steps }) =>
    [steps.at(-1)?.replace(/\.agent$/, ''), subagentNameOf(library, file)].includes(name),
  );
}

/** Gemini CLI calls `git/commit.toml` as `/git:commit`. */
function isGeminiCommand({ text }: RuleContext, { name }: QualifiedName): boolean {
  return text.includes(`${name}.toml`);
}

/** It speaks of another plugin of that name: one from another marketplace, or else it would install its own. */
function installsNamesake({ library, text }: RuleContext, skillPath: string, { plugin }: QualifiedName): boolean {
  const markets = plugin.entries.map(({ file }) => marketplaceNameIn(library, file));
  const installs = `${library.files.read(skillPath).text}\n${text}`.matchAll(
    /\bplugin install ([\w-]+)(?:@([\w-]+))?/g,
  );
  return [...installs].some(
    ([, name, market]) =>
      name === plugin.name &&
      (isInside(plugin.folder, skillPath) || (market !== undefined && !markets.includes(market))),
  );
}

/** A mapping of `agents` is a fault of the manifest, and is reported there. */
function isNamedInManifest({ plugin, name }: QualifiedName): boolean {
  return declarationsOf(plugin).some(({ node }) => entryOf(nodeAt(node, 'agents'), name));
}
