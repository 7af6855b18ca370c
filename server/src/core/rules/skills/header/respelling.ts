import { editFile } from '../../../changes.js';
import { doubleQuoted, spell } from '../../../documents/yaml-spelling.js';
import { scalarAt } from '../../../documents/yaml-tree.js';
import { skillAt } from '../../../library/skills.js';
import { textOf } from '../../../text.js';
import { type Fix, type RuleContext, safeFix } from '../../rule.js';
import { type Objection, satisfies } from '../objections.js';

/** The same value on one line, in the first spelling that all the objecting hosts read as written. */
export function respellingFixes(context: RuleContext, objections: readonly [Objection, ...Objection[]]): Fix[] {
  const { library, path, text } = context;
  const node = scalarAt(skillAt(library, path).header?.root, objections[0].key ?? 'description');
  if (!node || node.style === 'broken') return [];
  const written = textOf(text, node.span);
  // A comment after a block's indicator would be lost.
  if (/^[>|].*#/.test(written)) return [];
  const value = node.text.trimEnd();
  const singleQuoted = /\p{C}/u.test(value) ? [] : [`'${value.replaceAll("'", "''")}'`];
  const edit = [spell(value), doubleQuoted(value), ...singleQuoted]
    .map((spelling) => ({ span: node.span, text: spelling }))
    .find((candidate) => candidate.text !== written && satisfies(context, objections, [candidate]));
  return edit ? [safeFix('Respell the value on one line', editFile(path, edit))] : [];
}
