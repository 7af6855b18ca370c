// Values that are meant as text, and that YAML reads as something else for want of quotes.
import { entriesAt, nodeAt, toValue, type YamlNode } from '../../../documents/yaml-tree.js';
import type { Skill } from '../../../index/skills.js';

export interface Retyping {
  /** The top-level key. */
  readonly key: string;
  readonly label: string;
  readonly node: YamlNode;
  /** What YAML makes of it: "the number 1.1". */
  readonly reading: string;
  /** The words cannot be got back from the value. */
  readonly isLossy: boolean;
}

const TEXT_KEYS = ['name', 'description', 'license', 'compatibility', 'version', 'argument-hint'];

export function retypingsIn({ header }: Skill): Retyping[] {
  const found: Retyping[] = [];
  const consider = (key: string, label: string, node: YamlNode | undefined) => {
    const retyped = node && readingOf(node, key);
    if (retyped) found.push({ key, label, node, ...retyped });
  };
  for (const key of TEXT_KEYS) consider(key, key, nodeAt(header?.root, key));
  for (const { key, value } of entriesAt(header?.root, 'metadata')) {
    // `npx skills` hides a skill for the boolean, and not for the text.
    const isSwitch = key.text === 'internal' && typeof toValue(value) === 'boolean';
    if (!isSwitch) consider('metadata', `metadata.${key.text}`, value);
  }
  return found;
}

function readingOf(node: YamlNode, key: string): Pick<Retyping, 'reading' | 'isLossy'> | undefined {
  if (node.isAlias) return undefined;
  if (node.kind !== 'scalar') {
    const isHint = key === 'argument-hint' && node.isFlow;
    return isHint ? { reading: node.kind === 'list' ? 'a list' : 'a mapping', isLossy: true } : undefined;
  }
  const { value, text, style } = node;
  if (style !== 'plain' || value === null) return undefined;
  if (typeof value === 'boolean') return { reading: `the boolean ${value}`, isLossy: false };
  // 1.0 is read as 1, but stays the same version.
  if (typeof value === 'number')
    return { reading: `the number ${value}`, isLossy: String(value) !== text.replace(/\.0$/, '') };
  // The rest are text in YAML 1.2, but Python's and Java's parsers follow 1.1.
  if (/^(yes|Yes|YES|on|On|ON)$/.test(text)) return { reading: 'the boolean true in YAML 1.1', isLossy: true };
  if (/^(no|No|NO|off|Off|OFF)$/.test(text)) return { reading: 'the boolean false in YAML 1.1', isLossy: true };
  if (/^[1-9]\d*(:[0-5]?\d)+$/.test(text)) return { reading: 'a number in base 60 in YAML 1.1', isLossy: true };
  return /^\d{4}-\d\d-\d\d([Tt ]\d\d?:\d\d:\d\d\S*)?$/.test(text)
    ? { reading: 'a date in YAML 1.1', isLossy: false }
    : undefined;
}
