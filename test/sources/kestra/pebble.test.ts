// What we write and read, against the YAML parser and the Pebble renderer of Kestra's own core library.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromCondaForge, fromMaven } from '../../../scripts/tools.mjs';
import { spellText } from '../../../server/src/core/documents/flow-spelling.js';
import { render } from '../../../server/src/core/documents/pebble.js';
import { parseYaml } from '../../../server/src/core/documents/yaml.js';
import { scalarAt } from '../../../server/src/core/documents/yaml-tree.js';
import { runCli } from '../../support/cli.js';
import { skill, tempFolder, writeFixture } from '../../support/fixture.js';

function throughKestra(yamls: string[]): { once?: any; recursive?: any; error?: string }[] {
  const java = join(fromCondaForge('openjdk', ['openjdk=21']), 'bin/java');
  const classPath = fromMaven('kestra', ['io.kestra:core:1.3.17']);
  const folder = tempFolder();
  const [input, output] = [join(folder, 'in.json'), join(folder, 'out.json')];
  writeFileSync(input, JSON.stringify(yamls));
  const source = join(import.meta.dirname, 'Render.java');
  execFileSync(java, ['-XX:TieredStopAtLevel=1', '-cp', classPath, source, input, output], { stdio: 'pipe' });
  return JSON.parse(readFileSync(output, 'utf8'));
}

const PIECES = [
  ...[
    '{',
    '}',
    '{{',
    '}}',
    '{%',
    '%}',
    '{#',
    '#}',
    '{{-',
    '-}}',
    '{%-',
    '-%}',
    '%',
    '#',
    '#{',
    '-',
    "'",
    '"',
    '\\',
    '$2',
  ],
  ...['{% raw %}', '{% endraw %}', '{%raw%}', '{%- endraw -%}', 'raw', '{% verbatim %}', '{% endverbatim %}'],
  ...['{{ name }}', "{{ '{' }}", '{% if a %}', '${#list[@]}', 'word', 'no', '1:30', ': ', '---', '...', '|', '- '],
  ...['\n', '\n', '\n', '\n\n', ' ', '  ', '\t', '\r\n', '\u0085', '\u2028', '\u00a0', '\ufeff', '\u001b', 'é', '😀'],
];

test('generated text comes out of Kestra, and out of our own reader, as it went in', () => {
  const text = fc
    .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 30, size: 'max' })
    .map((parts) => parts.join(''));
  const long = Array.from({ length: 8 }, (_, pad) => `${'x'.repeat(pad)}\n${'😀 {{ a }}\n'.repeat(600)}`);
  const texts = [...fc.sample(text, { seed: 7, numRuns: 5000 }), ...long];
  const yamls = texts.map((one) => `list:\n  - text: ${spellText(one, '    ')}\n    next: value\n`);
  const results = throughKestra(yamls);
  texts.forEach((one, index) => {
    const expected = { list: [{ text: one, next: 'value' }] };
    expect(results[index], yamls[index]).toEqual({ once: expected, recursive: expected });
    const ours = render(scalarAt(parseYaml(yamls[index]).root, 'list', 0, 'text')!.text);
    expect(ours, yamls[index]).toEqual({ text: one, isDynamic: false });
  });
});

test('we find a fault in just those templates that Kestra cannot render, and render the fixed ones alike', () => {
  const templates = [
    ...['Count with ${#list[@]}.', 'Open {{ only', 'Open {% only', '{{ name }}', '${{ github.sha }}', '{{}}'],
    ...[
      '{{ .Values.image }}',
      '{{#each items}}',
      '{{> part}}',
      '{% load static %}',
      '{% include "a" %}',
      '{% endraw %}',
    ],
    ...[
      '{% raw %}\n{{ a }}\n{% endraw %}',
      '{% raw %}{{ a }}{% endraw %}',
      '{% verbatim %}\n{{ a }}\n{% endverbatim %}\n\nafter',
    ],
    ...['a {# note #}b', "{{ '{{' }} a }}", '{{ "}}" }}', '{"a": {"b": 1}}', '{ { a } }', '{{ inputs.language }}'],
    ...['{% set a = 1 %}{{ a }}', '{% for n in [1] %}{{ n }}{% endfor %}', '{% if a is defined %}{{ a }}{% endif %}'],
    ...['{{ true }}', '{{ 1 }}', "{{ {'a': {'b': 1}} }}"],
  ];
  const results = throughKestra(templates.map((template) => `text: ${JSON.stringify(template)}`));
  templates.forEach((template, index) => {
    const { text, isDynamic, fault } = render(template);
    expect.soft(fault !== undefined, `${template}: ${results[index].error}`).toBe(results[index].error !== undefined);
    if (!fault && !isDynamic) expect.soft(text, template).toBe(results[index].once?.text);
  });
});

test('Kestra reads an export as the skill was written, and refuses a flow past the limit that we state', async () => {
  const body = '\n# Deploy\n\n```yaml\nref: ${{ github.sha }}\n```\n\n{% raw %}{{ x }}{% endraw %} {# why\n';
  const folder = writeFixture(`${skill('deploy', body, 'Fills {{ slots }} in.')}=== deploy/a.j2\n  {% if a %}\n`);
  const { stdout } = await runCli(folder, ['export', 'deploy', '--to', 'kestra']);
  const [exported, tooLarge] = throughKestra([stdout, `text: |\n${'  many words\n'.repeat(250_000)}next: value\n`]);
  expect(exported.once.systemMessage).toContain('- deploy: Fills {{ slots }} in.\n');
  expect(exported.once.tools[0].skills).toEqual([
    {
      name: 'deploy',
      description: 'Fills {{ slots }} in.',
      content: `${body}\n`,
      resources: [{ relativePath: 'a.j2', content: '  {% if a %}\n' }],
    },
  ]);
  expect(tooLarge.error).toContain('3145728 code points');
});
