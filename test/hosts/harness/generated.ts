// Headers as people write and miswrite them, from a fixed seed. HOSTS_SEED and HOSTS_GENERATED try others.
import fc from 'fast-check';
import { type Input, madeInput } from './inputs.js';

const mostly = <T>(usual: fc.Arbitrary<T>, weight: number, rare: fc.Arbitrary<T>) =>
  fc.oneof({ arbitrary: usual, weight }, { arbitrary: rare, weight: 1 });
const pick = fc.constantFrom<string[]>;

const word = mostly(
  pick('Sorts', 'mail', 'use', 'when', 'the', 'user', 'asks', 'PDF', 'files.', 'reports,', 'café', '邮件', '📬', 'v2'),
  5,
  pick(
    ...['when:', 'a:b', 'https://example.com/a#b', '#tag', 'C#', '---', '--', '-', '"quoted"', "it's", "'single'"],
    ...['<tag>', '>', '&', '&amp;', '*bold*', '`code`', '[link](a.md)', '{braces}', '{{x}}', '|', '!', '?', '@me'],
    ...['50%', '%', '$1', 'C:\\dir', '\\n', '...', '=', ',', 'a\tb', '\u00a0', '\u2014', ' '],
  ),
);
const words = fc.array(word, { minLength: 1, maxLength: 7 }).map((list) => list.join(' '));
const typed = pick(
  ...['yes', 'No', 'on', 'true', 'null', '~', '', '12', '010', '0x1F', '1_000', '1.10', '2.0', '1e3', '1.5e+3'],
  ...['1:30', '.inf', '2024-01-15', '2024-01-15 10:30:00', '1.2.3', '""', '[]', '{}'],
);

/** What follows `key:`, for a key at the given indentation. */
function value(indent: string): fc.Arbitrary<string> {
  const lines = fc
    .tuple(fc.array(words, { minLength: 1, maxLength: 3 }), pick('\n', '\n', '\n', '\n\n'))
    .map(([list, gap]) => list.join(`${gap}${indent}  `));
  return fc.oneof(
    { weight: 8, arbitrary: words.map((text) => ` ${text}`) },
    { weight: 3, arbitrary: words.map((text) => ` ${JSON.stringify(text)}`) },
    { weight: 2, arbitrary: words.map((text) => ` '${text.replaceAll("'", "''")}'`) },
    { weight: 1, arbitrary: fc.tuple(pick('"', "'"), lines).map(([mark, text]) => ` ${mark}${text}${mark}`) },
    { weight: 2, arbitrary: fc.tuple(pick(' ', `\n${indent}  `), lines).map((parts) => parts.join('')) },
    {
      weight: 4,
      arbitrary: fc
        .tuple(pick('>', '|', '>-', '|-', '>+'), lines)
        .map(([mark, text]) => ` ${mark}\n${indent}  ${text}`),
    },
    { weight: 1, arbitrary: typed.map((text) => ` ${text}`) },
  );
}

const items = fc.array(pick('Read', 'Grep', 'Bash(git add:*)', 'mcp__a__b', '"Write"', '3'), { maxLength: 3 });
const list = fc.oneof(
  items.map((all) => ` ${all.join(' ')}`),
  items.map((all) => ` ${all.join(', ')}`),
  items.map((all) => ` [${all.join(', ')}]`),
  fc.tuple(items, pick('', '  ')).map(([all, indent]) => all.map((item) => `\n${indent}- ${item}`).join('')),
);
const scalar = (indent: string) =>
  fc.oneof(
    value(indent),
    typed.map((text) => ` ${text}`),
  );
const keyed = (keys: fc.Arbitrary<string>, values: fc.Arbitrary<string>) =>
  fc.tuple(keys, values).map(([key, text]) => `${key}:${text}`);
const metadata = fc
  .uniqueArray(keyed(pick('author', 'version', 'on', 'short-description', 'tags'), scalar('  ')), {
    maxLength: 3,
    selector: (line) => line.split(':')[0],
  })
  .map((lines) => `metadata:${lines.map((line) => `\n  ${line}`).join('')}`);
const otherLine = fc.oneof(
  metadata,
  keyed(pick('license', 'compatibility'), mostly(value(''), 4, scalar(''))),
  keyed(pick('allowed-tools', 'allowed-tools', 'dependencies'), list),
  keyed(pick('version', 'author', 'when_to_use', 'argument-hint'), scalar('')),
  mostly(
    keyed(pick('disable-model-invocation', 'user-invocable'), pick(' true', ' false', ' yes', ' "true"', ' 1')),
    1,
    pick('# A comment', '', '  ', 'description: Again.', 'stray words'),
  ),
);

const skillFile = fc
  .record({
    start: mostly(pick('---\n'), 15, pick('\ufeff---\n', '\n---\n', '--- \n', '---\n\n', '----\n')),
    name: mostly(
      pick('name: NAME'),
      6,
      pick('name: "NAME"', "name: 'NAME'", 'name:  NAME ', 'name: NAME # id', 'name: NAME_B', 'name:\tNAME', ''),
    ),
    description: keyed(pick('description'), value('')),
    others: fc.uniqueArray(otherLine, { maxLength: 3, selector: (line) => line.split(':')[0] }),
    rotation: mostly(fc.constant(0), 3, fc.nat(3)),
    end: mostly(pick('\n---\n'), 15, pick('\n--- \n', '\n\n---\n', '\n----\n', '\n---', '\n', ' \n---\n')),
    body: mostly(pick('\n# Steps\n\nDo the work.\n'), 6, pick('', 'One line', '\n\n  Indented.\n', 'A\n---\nB\n')),
    lineEnd: mostly(pick('\n'), 7, pick('\r\n')),
  })
  .map(({ start, name, description, others, rotation, end, body, lineEnd }) => {
    const lines = [name, description, ...others];
    const rotated = [...lines.slice(rotation), ...lines.slice(0, rotation)];
    return (start + rotated.join('\n') + end + body).replaceAll('\n', lineEnd);
  });

export function generatedInputs(): Input[] {
  const seed = Number(process.env.HOSTS_SEED ?? 1);
  const numRuns = Number(process.env.HOSTS_GENERATED ?? 600);
  return fc.sample(skillFile, { seed, numRuns, unbiased: true }).map((text, index) => {
    const name = `made-${index}`;
    return madeInput('generated', `${name} of seed ${seed}`, name, text.replace('NAME', name));
  });
}
