import { basename, child } from '../../../base/paths.js';
import { countCodePoints } from '../../../base/text.js';
import { formatNumber } from '../../../base/wording.js';
import { scalarAt, toValue, type YamlNode } from '../../../documents/yaml-tree.js';
import type { HostContext, LoadedSkill, Reading, Reason, SkillFile } from '../../host.js';
import { whyCut } from '../../parts/cutting.js';
import { allOf, NOT_UTF8, whyNotText, whyTooLong } from '../../parts/fields.js';
import { type Split, skipped, splitBy, whyEndsEarly, whyNoHeader, withBom } from '../../parts/header-block.js';
import { type Parsed, parseStrictYaml } from '../../parts/strict-yaml.js';
import { withPluginName } from '../../plugins/names.js';
import { readRecord, type Shape } from './record.js';

const texts = (...keys: string[]) => Object.fromEntries(keys.map((key): [string, Shape] => [key, 'text']));

const HEADER: Shape = { name: 'text', description: 'text', metadata: { 'short-description': 'text' } };
const SETTINGS: Shape = {
  interface: texts('display_name', 'short_description', 'icon_small', 'icon_large', 'brand_color', 'default_prompt'),
  dependencies: { tools: [texts('type', 'value', 'description', 'transport', 'command', 'url')] },
  policy: { allow_implicit_invocation: 'boolean', products: ['text'] },
};

export function read(file: SkillFile, context: HostContext): Reading {
  if (file.problem) return skipped(file, NOT_UTF8);
  const text = withBom(file);
  const split = splitBy(/^[ \t]*---[ \t]*\r?\n([\s\S]*?)\r?\n[ \t]*---[ \t]*\r?(?:\n|$)/, text);
  if (!split) return skipped(file, whyNoHeader(text));
  const block = split.block.replaceAll('\r\n', '\n');
  const first = readRecord(block, HEADER);
  const header = first.reason ? readRecord(repair(block), HEADER) : first;
  const endsEarly = whyCutShort(text, split);
  if (header.reason) return skipped(file, endsEarly ?? header.reason);

  const oneLine = (key: string) => scalarAt(header.value, key)?.text.replace(/\s+/g, ' ').trim();
  const name = oneLine('name') || basename(file.folder);
  const description = oneLine('description');
  const reasons = allOf(whyTooLong('name', name, 64), whyNotText('description', description));
  if (reasons.length > 0 || !description) return skipped(file, ...(endsEarly ? [endsEarly] : reasons));
  const settings = settingsOf(file, context);
  const isHidden = !settings.reason && scalarAt(settings.value, 'policy', 'allow_implicit_invocation')?.value === false;
  const hiddenBecause = isHidden ? 'agents/openai.yaml sets "allow_implicit_invocation" to false' : undefined;
  const fields = toValue(header.value) as LoadedSkill['fields'];
  return {
    outcome: 'loaded',
    file,
    name: withPluginName(name, file),
    description,
    body: split.body,
    fields,
    hiddenBecause,
    reasons: allOf(
      endsEarly,
      file.text.slice(invokedTextOf(file).length).trim() !== '' && BODY_CUT,
      !context.options.omit_skill_descriptions && whyCut(countCodePoints(description), 1024),
    ),
  };
}

const MOST_INVOKED_BYTES = 8000;
const BODY_CUT: Reason = {
  cause: 'body-cut',
  message: `a user who names the skill gets the first ${formatNumber(MOST_INVOKED_BYTES)} bytes of its file`,
};

/** What `$name` puts before the model. A model that chooses the skill reads the file itself. */
export function invokedTextOf({ text, plugin }: SkillFile): string {
  if (!plugin?.isPortable) return text;
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(MOST_INVOKED_BYTES)).read);
}

/** An indented `---` ends the header too, even inside a block value. */
function whyCutShort(text: string, { block, body }: Split): Reason | undefined {
  const isIndented = /^\r?\n[ \t]/.test(text.slice(text.indexOf('\n') + 1 + block.length));
  return isIndented && /^---\s*$/m.test(body) ? whyEndsEarly(text, `\n${block} `) : undefined;
}

/** The skill's agents/openai.yaml. One fault in it and the whole file is dropped, while the skill still loads. */
export function settingsOf({ folder }: SkillFile, { files }: HostContext): Parsed<YamlNode | undefined> {
  if (!files.list(folder)?.has('agents')) return { value: undefined };
  const { text, problem } = files.read(child(folder, 'agents/openai.yaml'));
  return problem === 'not-utf8' ? { reason: NOT_UTF8 } : readRecord(text, SETTINGS);
}

/** The second try quotes each one-line value that holds a colon, or that starts like a collection and is none. */
function repair(block: string): string {
  let blockIndent = Infinity;
  const lines = block.split('\n').map((line) => {
    const indent = line.search(/[^ ]|$/);
    if (indent > blockIndent || !line.trim()) return line;
    blockIndent = Infinity;
    const [, key = '', rest = ''] = /^([^:]+:\s+)(.*)$/s.exec(line) ?? [];
    const value = rest.slice(0, rest.search(/(?<!\S)#|$/)).trimEnd();
    if (/^[|>]/.test(value)) blockIndent = indent;
    if (/^[|>'"]/.test(value)) return line;
    const isProse = /:\s/.test(value) || (/^[[{@`]/.test(value) && parseStrictYaml(value).reason);
    return isProse ? `${key}'${value.replaceAll("'", "''")}'${rest.slice(value.length)}` : line;
  });
  return lines.join('\n');
}
