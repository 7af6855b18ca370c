import { editFile } from '../../../base/changes.js';
import { isFile } from '../../../base/files.js';
import { groupBy } from '../../../base/groups.js';
import { child, relative } from '../../../base/paths.js';
import { textOf } from '../../../base/text.js';
import { quote } from '../../../base/wording.js';
import { linksTo } from '../../../index/links.js';
import { pluginFolderAround, referencesWhere } from '../../../index/references.js';
import { markdownAround } from '../../../project/pages.js';
import { placeOf } from '../../../project/places.js';
import { pluginsAround } from '../../../project/plugins.js';
import { projectOf } from '../../../project/project.js';
import { defineRule, unsafeFix } from '../../rule.js';
import { exampleSkill } from '../examples.js';
import { lineAround, reportEach } from '../reporting.js';
import { namesItsSkill } from './doubts.js';
import { headingOver, isGivenAway, isInLink, isInLog, pointsAtOwnFile } from './intent.js';

const withPageIn = (folder: string) =>
  `${exampleSkill({ body: 'Read `references/fields.md` first.' })}=== ${folder}references/fields.md\n# Fields\n`;

/** The skill tells the model where the path starts. */
const ORIGIN =
  /\b(plugin|repo(sitory)?|project|package|suite)(['’]s)?[\s-](root|top|level|director|folder|bundled)|_ROOT\b|\broot of\b/i;

/** The line only says what a subagent does, which has instructions of its own. */
const READ_BY_OTHERS =
  /\b((sub-?)?agents?|spawned)\b.*\b(reads|loads|uses|consults|will (read|load|use))\b[^;]{0,80}$/i;

const CREDITS = /^\W*(credits|attributions?|acknowledge?ments)\b/i;

/** The sentence names its source in passing, and can be followed without it. */
const CITES = /([(（]|\bper( the [\w -]{1,40} in)?\s)`$/;

const ORDERS =
  /(^|[.:,;]|\b(first|then|and|always))[\s\d.)>*-]*(read|load|follow|open|consult|apply|use(?! cases?))\b|\bmust\b|读取|阅读/i;

export const misplacedResource = defineRule({
  id: 'misplaced-resource',
  severity: 'warning',
  summary: 'A path into `references/` names a file at the top of the plugin or repository, and not in the skill.',
  why: "It works while the host is started in this repository. Once the skill is installed, the model looks in the skill's folder and in the user's project, and finds nothing; an installer leaves the file behind too. A skill in a host's own folder is left alone, and so is one that says where its paths start. In a plugin, which brings the file along, it is only info if the path is cited in passing, or another path shows the way. In a plugin below the repository's top, it takes an order to read the file.",
  example: { bad: withPageIn(''), good: withPageIn('skills/pdf/') },
  skill(context, { folder }) {
    const { library, path, text } = context;
    if (!text.includes('references/') || placeOf(folder)) return;
    const tops = [...pluginsAround(library, folder).map((plugin) => plugin.folder), projectOf(library, folder)];
    const top = tops.find((one) => one !== folder && library.files.list(one)?.has('references'));
    if (top === undefined || ORIGIN.test(text) || linksTo(library, path).length > 0) return;
    const misplaced = referencesWhere(library, path, ({ form, exists, pathSpan }) => {
      const written = textOf(text, pathSpan);
      return (
        form === 'mention' && !exists && written.startsWith('references/') && isFile(library.files, child(top, written))
      );
    }).filter((reference) => {
      const { span } = reference;
      const setting = { text, markdown: markdownAround(library, path, span.start), span };
      const isForOthers = READ_BY_OTHERS.test(text.slice(lineAround(text, span.start).start, span.start));
      const isHistory = isInLog(text, span.start) || CREDITS.test(headingOver(setting));
      if (isForOthers || isHistory || isGivenAway(setting) || isInLink(setting)) return false;
      return pointsAtOwnFile(setting, 'none') && !namesItsSkill(context, path, reference, setting);
    });
    const isInstalledToo = pluginFolderAround(library, path) === top;
    const prefix = isInstalledToo ? '${CLAUDE_PLUGIN_ROOT}/' : `${relative(folder, top)}/`;
    const showsTheWay = text.includes(`${relative(folder, top)}/references/`);
    reportEach(context, [...groupBy(misplaced, ({ target }) => target).values()], (uses) => {
      const [{ span, target }] = uses;
      const file = child(top, textOf(text, span));
      const { text: copy, problem } = library.files.read(file);
      const edits = uses.map(({ span: { start } }) => ({ span: { start, end: start }, text: prefix }));
      const leadIns = uses.map(({ span: { start } }) => text.slice(lineAround(text, start, 80).start, start));
      // Installers take a skill from a repository's top without its plugin, and so without the file.
      const isNeeded =
        !showsTheWay &&
        leadIns.some((words) => (top === projectOf(library, folder) ? !CITES.test(words) : ORDERS.test(words)));
      return {
        span,
        severity: isInstalledToo && !isNeeded ? 'info' : 'warning',
        message: `${quote(textOf(text, span), 200)} lies above the skill, and an installed skill does not find it by this path`,
        related: [{ file, message: 'It lies here' }],
        fixes: [
          ...(problem ? [] : [unsafeFix('Copy the file into the skill', { kind: 'create', file: target, text: copy })]),
          unsafeFix(`Start the path with ${prefix}`, editFile(path, ...edits)),
        ],
      };
    });
  },
});
