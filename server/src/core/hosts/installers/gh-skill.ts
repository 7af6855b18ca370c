// `gh skill`. A skill counts as refused when `gh skill publish` objects to it, which stops the whole release.
import { isFile, walkFiles } from '../../base/files.js';
import { groupBy } from '../../base/groups.js';
import { basename, child, isInside } from '../../base/paths.js';
import { quote } from '../../base/wording.js';
import { entriesAt, nodeAt, scalarAt, toValue, type YamlNode } from '../../documents/yaml-tree.js';
import type { Host, HostContext, LoadedSkill, Reading, Reason, SkillFile } from '../host.js';
import { NAMED_FOLDER } from '../parts/discovery.js';
import { allOf, NOT_UTF8, whyInvalidName, whyNotFolderName, whyNotNamed, wrongType } from '../parts/fields.js';
import { skipped, splitBy, whyNoHeader, withBom } from '../parts/header-block.js';
import { parseLibyamlMap } from '../parts/libyaml.js';
import { noteOn } from '../parts/notes.js';
import { textIn } from '../parts/yaml-dialects.js';
import { INSTALLER, listForUser, whyLeftBehind } from './installer.js';

const NAME = String.raw`[a-zA-Z\d][\w. -]{0,63}`;
/** `NAME/` at the top, or `NAME/` or `SCOPE/NAME/` in any folder called `skills` that no dot-folder hides. */
const LAYOUT = new RegExp(
  String.raw`^(?:(?!(?:skills|plugins)/)|plugins/${NAME}/skills/|(?:(?!plugins/)[^./][^/]*/)*skills/(?:${NAME}/)?)${NAME}/SKILL\.md$`,
);
const INSTALL_KEY = /^github-(owner|repo|ref|sha|tree-sha|path|pinned)$/;

const AT_TOP: Reason = {
  cause: 'contents',
  message: 'it lies at the top of the repository, and "publish" wants a folder of its name',
};

export const ghSkill: Host = {
  id: 'gh-skill',
  title: 'gh skill',
  version: 'gh 2.102.0',
  ...INSTALLER,
  keys: ['name', 'description', 'license', 'allowed-tools', 'metadata'],
  discovery: { ...NAMED_FOLDER, search },
  collision: 'both',
  dropsModes: true,
  read,

  present(skills, context) {
    const namesakes = [...groupBy(skills, ({ name }) => name).values()].flatMap(([first, other]) =>
      other ? first : [],
    );
    const notes = noteOn(
      namesakes,
      (names) => `The skills named ${names} would overwrite each other, so "gh skill install --all" installs nothing.`,
    );
    return listForUser(skills, context, notes);
  },
};

function search(project: string, { files }: HostContext): string[] {
  const top = child(project, 'SKILL.md');
  if (isFile(files, top)) return [top];
  return walkFiles(files, project, (path) => !/^(\.|node_modules$)/.test(basename(path)))
    .filter((path) => path.endsWith('/SKILL.md') && LAYOUT.test(path))
    .map((path) => child(project, path))
    .filter((path) => files.linkTarget(path) === undefined);
}

function read(file: SkillFile, context: HostContext): Reading {
  const text = withBom(file);
  const split = splitBy(/^[\r\n]*---[\r\n]*([\s\S]*?)\n---[\r\n]*/, text);
  if (!split) return skipped(file, whyNoHeader(text));
  if (file.problem && split.block.includes('\ufffd')) return skipped(file, NOT_UTF8);
  const parsed = parseLibyamlMap(split.block);
  if (parsed.reason) return skipped(file, parsed.reason);
  const { root, block } = parsed.value;
  const [name = '', description = ''] = ['name', 'description'].map((key) => {
    const node = scalarAt(root, key);
    return node && textIn(block, node);
  });
  const misfits = whyMistyped(root);
  const missing = whyNotNamed(
    { name: nodeAt(root, 'name') && name, description: nodeAt(root, 'description') && description },
    true,
  );
  const stamp = entriesAt(root, 'metadata').find(({ key }) => INSTALL_KEY.test(key.text))?.key.text;
  const isTop = context.files.list(file.folder)?.has('.git');
  const refusals = allOf(
    ...(misfits.length > 0 ? misfits : missing),
    name !== '' && (whyInvalidName(name, 'ascii') ?? (isTop ? AT_TOP : whyNotFolderName(name, file))),
    stamp !== undefined && {
      cause: 'contents',
      key: 'metadata',
      message: `its metadata holds "${stamp}" from an install`,
    },
  );
  if (refusals.length > 0) return skipped(file, ...refusals);
  const fields = toValue(root) as LoadedSkill['fields'];
  const reasons = allOf(whyLeftBehind(file, context), whyLinkLost(file, context));
  return { outcome: 'loaded', file, name, description, body: split.body, fields, reasons };
}

function whyMistyped(root: YamlNode | undefined): Reason[] {
  const check = (key: string, wanted: string, ...refused: YamlNode['kind'][]) => {
    const node = nodeAt(root, key);
    return node && refused.includes(node.kind) && toValue(node) !== null && wrongType(key, toValue(node), wanted);
  };
  return allOf(
    ...['name', 'description', 'license'].map((key) => check(key, 'text', 'list', 'map')),
    check('metadata', 'a map', 'scalar', 'list'),
    check('allowed-tools', 'text', 'list'),
  );
}

function whyLinkLost({ folder }: SkillFile, { files }: HostContext): Reason | undefined {
  const paths = walkFiles(files, folder, (path) => !/^(\.git|\.?venv|node_modules)$/.test(basename(path)));
  const link = paths.find((path) => files.linkTarget(child(folder, path)) !== undefined);
  if (link === undefined) return undefined;
  const leadsOut = !isInside(files.realPath(folder), files.realPath(child(folder, link)));
  return { cause: leadsOut ? 'left-behind' : 'contents', message: `the symlink ${quote(link)} is left behind` };
}
