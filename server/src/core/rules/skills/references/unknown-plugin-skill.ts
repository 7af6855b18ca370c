import { editFile } from '../../../base/changes.js';
import { child, isInside } from '../../../base/paths.js';
import { textOf } from '../../../base/text.js';
import { quote } from '../../../base/wording.js';
import { entryOf, nodeAt } from '../../../documents/yaml-tree.js';
import {
  callablesOf,
  isKnownToNamesake,
  pluginsKnownAt,
  type QualifiedName,
  qualifiedNamesIn,
} from '../../../index/called-names.js';
import { descriptionOf, nameOf, skillAt } from '../../../index/skills.js';
import { markdownAt, regionIn } from '../../../project/pages.js';
import { marketplaceNameIn } from '../../../project/plugins.js';
import { defineRule, type RuleContext, unsafeFix } from '../../rule.js';
import { exampleSkill } from '../examples.js';
import { lineAround, nearestTo, reportEach } from '../reporting.js';
import { columnOver, isIllustration, isInLog, teachesAuthoring, titlesOver } from './intent.js';
import { isSampleText } from './pages.js';

const calling = (name: string) =>
  `=== .claude-plugin/plugin.json\n{ "name": "office" }\n${exampleSkill({ body: `Then use the skill office:${name}.` })}${exampleSkill({ folder: 'skills/sign', description: 'Signs contracts.' })}`;

export const unknownPluginSkill = defineRule({
  id: 'unknown-plugin-skill',
  severity: 'warning',
  summary: 'A skill calls `plugin:name`, and that plugin of the project has no such skill, command or subagent.',
  why: 'The call fails, and the model carries on without it. Other words with a colon, such as `test:unit`, are left alone unless they follow a slash or their line speaks of a skill or an agent. So are examples, logs, names that their line, column or heading says are gone or yet to come, skills that Git ignores or that lie in an empty submodule, plugins from elsewhere, and skills about writing plugins. A name that a sentence only speaks of is info.',
  example: { bad: calling('signs'), good: calling('sign') },
  page(context, skillPath) {
    const { library, path, text } = context;
    const unknown = qualifiedNamesIn(library, path).filter(
      ({ plugin, name, span }) =>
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
        !installsNamesake(context, skillPath, called) &&
        !isKnownToNamesake(library, path, called),
    );
    reportEach(context, calls, ({ plugin, pluginSpan, name, span }) => {
      const severity = isOrdered(text, pluginSpan.start) ? 'warning' : 'info';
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
      return {
        span: whole,
        severity,
        message: `The plugin ${quote(plugin.name)} has no skill, command or subagent ${quote(name)}`,
        fixes: meant ? [unsafeFix(`Change to ${quote(meant)}`, editFile(path, { span: whole, text: meant }))] : [],
      };
    });
  },
});

const CALLING = /(?<![\w-])(skills?|sub-?agents?|agents?|subagent_type|invoke[sd]?|dispatch)\b/i;
const COMMIT_TYPE = /(feat|fix|chore|docs|refactor|test)(\([^)]*\))?!?: /.source;
const COMMIT_MESSAGE = new RegExp(String.raw`\bgit commit\b|^\W*${COMMIT_TYPE}`);
const FENCED_COMMIT_MESSAGE = new RegExp(String.raw`^.*\r?\n\s*${COMMIT_TYPE}`);
const RETIRED = /\b(no longer exists?|former(ly)?|(is|was|were|been)\W+(gone|removed|renamed|replaced|retired))\b/i;
const FORESEEN = /\b(future|planned|deferred|proposed|hypothetical|alternatives considered|not yet|roadmap)\b/i;
const IDLE_COLUMN = /^\W*(examples?|old|former|previous|legacy|deprecated|removed|before|was)\b/i;
const STAND_IN = /^(name|skill|command|agent|(my|your|some)-.*|.*-name|x+|foo|something)$/i;

const ORDER =
  /\b((re-?)?run|use|using|invoke|call|try|dispatch|spawn|launch|start|load|see|then|via|with|to|subagent_type)\b(\W+\w+){0,3}\W*$|\b(Skill|Task|Agent)\(\W*(\w+\W+)?$/i;
/** Other languages borrow the noun, though not the verb. */
const NAMES_KIND = /\b(skill|(sub-?)?agent)\W*$/i;
const OPENS_ITEM = /(^|[|:→])[\W\d]*$/;

/** The reader is told to call it, or is offered it in a list. Other prose may well speak of a wrong name. */
function isOrdered(text: string, start: number): boolean {
  const before = text.slice(lineAround(text, start, 80).start, start);
  return [ORDER, NAMES_KIND, OPENS_ITEM].some((words) => words.test(before));
}

/** A plugin's workflow scripts are called in the same way. */
function isWorkflow({ library: { files } }: RuleContext, { plugin, name }: QualifiedName): boolean {
  const folder = child(plugin.folder, 'workflows');
  const declared = (file: string) => /\bname: *['"]([\w-]+)/.exec(files.read(child(folder, file)).text)?.[1];
  return [...(files.list(folder)?.keys() ?? [])].some((file) => file.endsWith('.js') && declared(file) === name);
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

function isCall({ library, path, text }: RuleContext, { pluginSpan, name, span }: QualifiedName): boolean {
  // The header's names have rules of their own.
  if (span.start < (skillAt(library, path).header?.bodyStart ?? 0) || STAND_IN.test(name)) return false;
  const line = lineAround(text, span.start);
  const [before, after] = [text.slice(line.start, pluginSpan.start), text.slice(span.end, line.end)];
  const region = regionIn(library, path, span.start);
  if (isIllustration(before) || region?.kind === 'comment') return false;
  if (region?.kind === 'fence' && FENCED_COMMIT_MESSAGE.test(text.slice(region.span.start, span.start))) return false;
  // A key in a namespace, as in `office:state:*`, or the host and port of an address.
  if (/^:[*<{$]/.test(after) || before.endsWith('//') || COMMIT_MESSAGE.test(before)) return false;
  if (isInLog(text, span.start)) return false;
  if (RETIRED.test(textOf(text, line)) || IDLE_COLUMN.test(columnOver({ text, span }))) return false;
  if (!before.endsWith('/') && !CALLING.test(before.slice(-40)) && !CALLING.test(after.slice(0, 15))) return false;
  const titles = titlesOver(markdownAt(library, path), span.start).join('\n');
  return !FORESEEN.test(`${titles} ${before.split('. ').at(-1)} ${after.split('. ')[0]}`);
}

/** A mapping of `agents` is a fault of the manifest, and is reported there. */
function isNamedInManifest({ plugin, name }: QualifiedName): boolean {
  return [...plugin.manifests.map(({ root }) => root), ...plugin.entries.map(({ node }) => node)].some((node) =>
    entryOf(nodeAt(node, 'agents'), name),
  );
}
