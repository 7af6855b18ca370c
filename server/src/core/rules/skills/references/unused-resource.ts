import { basename, child, dirname } from '../../../base/paths.js';
import { count, quote } from '../../../base/wording.js';
import { referencesWhere } from '../../../index/references.js';
import { resourcesOf } from '../../../project/discovery.js';
import { isMarkdown, pagesOf } from '../../../project/pages.js';
import { defineRule } from '../../rule.js';
import { exampleSkill } from '../examples.js';
import { FILE_START, MOST_RELATED } from '../reporting.js';
import { inOtherCase, nearestFile } from './nearest-file.js';

const FIELDS = '=== skills/pdf/references/fields.md\n# Field types\n';

/** A skill with more unnamed files than this is a library that the model searches. */
const MOST_UNNAMED = 40;

export const SCRIPT = /\.(py|sh|bash|zsh|[cm]?[jt]s|rb|pl|ps1|php|r|lua|go)$/i;

export const unusedResource = defineRule({
  id: 'unused-resource',
  severity: 'info',
  summary: 'Nothing in a skill points to a file in `references/`, `scripts/` or `assets/`.',
  why: 'Many hosts do not list resources, so the model never learns of the file. Any mention of its name counts, as does sending the model to its folder. Scripts are not parsed, so whatever another script might use is left alone. Several such files share one diagnostic.',
  example: { bad: exampleSkill() + FIELDS, good: exampleSkill({ body: 'Read references/fields.md first.' }) + FIELDS },
  skill({ library, path, text, report }, { folder }) {
    const resources = resourcesOf(library, path);
    if (resources.length === 0) return;
    const scripts = resources.filter((resource) => SCRIPT.test(resource));
    const mayBeUsedByScript = (resource: string) =>
      !(isMarkdown(resource) && !resource.startsWith('assets/')) && scripts.some((script) => script !== resource);
    const candidates = resources.filter(
      (resource) =>
        /^(references|scripts|assets)\//.test(resource) &&
        !NEEDS_NO_POINTER.test(resource) &&
        !mayBeUsedByScript(resource),
    );
    let unused = candidates.length > MOST_UNNAMED * 10 ? [] : candidates.filter((resource) => !isNamed(text, resource));
    if (unused.length === 0 || unused.length > MOST_UNNAMED) return;
    const settings = resources
      .filter((resource) => /^[^/]+\.json$|\.ya?ml$/.test(resource))
      .map((resource) => child(folder, resource));
    for (const page of [...pagesOf(library, path).slice(1), ...settings]) {
      if (unused.length === 0) return;
      const other = library.files.read(page).text;
      unused = unused.filter((resource) => child(folder, resource) === page || !isNamed(other, resource));
    }
    // A slip in a file's name is one mistake, which missing-reference reports.
    const slips =
      unused.length > 0 ? referencesWhere(library, path, ({ exists }) => !exists).slice(0, MOST_UNNAMED) : [];
    const meant = new Set(
      slips.map(({ target }) => inOtherCase(library, target) ?? nearestFile(library, path, target)),
    );
    const [first, ...others] = unused.filter((resource) => !meant.has(child(folder, resource)));
    if (!first) return;
    report({
      file: child(folder, first),
      span: FILE_START,
      message: `Nothing in the skill points to ${quote(first, 200)}${others.length > 0 ? ` or to ${count(others.length, 'other file')}` : ''}`,
      related: others.slice(0, MOST_RELATED).map((other) => ({ file: child(folder, other), message: 'Nor to this' })),
    });
  },
});

const NEEDS_NO_POINTER = /\/(\.|__|readme|licen[cs]e|notice|requirements|package(-lock)?\.json|test)/i;

function isNamed(text: string, resource: string): boolean {
  const name = basename(resource);
  if (text.includes(name)) return true;
  const stem = name.replace(/\.\w+$/, '');
  const forms = /[^\0-\x7f]/.test(name) ? [name.normalize('NFC'), name.normalize('NFD')] : [name];
  const spellings = [
    ...forms,
    ...forms.map((form) => form.replaceAll('_', '\\_')),
    encodeURI(name.toWellFormed()),
    `/${stem}`,
    `\`${stem}\``,
  ];
  if (spellings.some((spelling) => spelling !== name && text.includes(spelling))) return true;
  for (let folder = dirname(resource); folder !== ''; folder = dirname(folder)) {
    const step = `${basename(folder)}/`;
    for (let at = text.indexOf(step); at >= 0; at = text.indexOf(step, at + step.length)) {
      if (MEANS_WHOLE_FOLDER.test(text.slice(at + step.length, at + step.length + 50))) return true;
    }
  }
  return false;
}

/** After a folder's name: a pattern or placeholder, or no file's name at all. */
const MEANS_WHOLE_FOLDER = /^([\w-]{0,40}[*<{[$]|[^\p{L}\p{N}_.-]|\.?$|\.\s)/u;
