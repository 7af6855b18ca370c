// A header as the js-yaml package reads it: YAML 1.1's dates and numbers, but only `true` and `false` as booleans.
import { scalarAt } from '../../documents/yaml-tree.js';
import type { Parsed } from './strict-yaml.js';
import { type Dialect, parseLeniently, parseYaml11, SNAKEYAML } from './yaml-dialects.js';
import { Mapping } from './yaml-values.js';

const JS_YAML: Dialect = { ...SNAKEYAML, refusedTab: undefined, anchorName: /^[^,[\]{}]+$/, deepest: Infinity };

export function parseJsYaml(block: string): Parsed<Record<string, unknown>> {
  // It adds the line end that the text lacks, which a block value at the end then keeps.
  const text = block.endsWith('\n') ? block : `${block}\n`;
  const parsed = parseYaml11(text, JS_YAML);
  if (parsed.reason) return parsed;
  const fields: Record<string, unknown> = parsed.value instanceof Mapping ? parsed.value.toJSON() : {};
  const switches = Object.keys(fields).filter((key) => typeof fields[key] === 'boolean');
  const tree = switches.length > 0 ? parseLeniently(text) : undefined;
  if (tree && !tree.reason) for (const key of switches) fields[key] = scalarAt(tree.value.root, key)?.value;
  return { value: fields };
}
