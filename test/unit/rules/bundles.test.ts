import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cycleThrough, findCycles } from '../../../server/src/core/rules/skills/sets/cycles.js';
import { checkDiagnostics, skill } from '../../support/fixture.js';
import { afterFix, findingsIn, marked } from './skill-text.js';

const OFFICE = 'skills/bundles/office.yaml';
const AROUND = `${skill('skills/pdf')}${skill('skills/sheets')}=== skills/bundles/inner.yml\nname: inner\nmembers: pdf\n`;
const office = (text: string) => `=== ${OFFICE}\n${text}\n${AROUND}`;

test.each(['skills: [pdf, "@inner"]', 'skills: pdf, sheets @inner', 'skills:\nmembers:\n  - pdf'])(
  '%j is fine',
  (lines) => {
    checkDiagnostics(office(`name: office\n${lines}`));
  },
);

test.each([
  ['skills:\n  - pdf\n  - @inner # nested', 'error invalid-yaml: @inner', 'skills:\n  - pdf\n  - "@inner" # nested'],
  ['skills: [pdf, @inner] # ours', 'error invalid-yaml: @inner', 'skills: [pdf, "@inner"] # ours'],
  ['skills:\r  - pdf\rinstruction: Go.', 'error invalid-yaml: \r', 'skills:\n  - pdf\ninstruction: Go.'],
  ['skills: pdf, sheet', 'error unknown-member: sheet', 'skills: pdf, sheets'],
  ['skills: [inner]', 'error unknown-member: inner', 'skills: ["@inner"]'],
  ['skills: ["@pdf"]', 'error unknown-member: @pdf', 'skills: ["pdf"]'],
  ['skills: [./skills/pdf]', 'error unknown-member: ./skills/pdf', 'skills: [pdf]'],
  ['skills: [pdf, sheets, "pdf"]', 'warning repeated-member: pdf', 'skills: [pdf, sheets]'],
  ['skills:\n  - pdf\n  - pdf\n  - sheets', 'warning repeated-member: pdf', 'skills:\n  - pdf\n  - sheets'],
  ['skills: []\nmembers: [pdf]', 'warning hidden-members: members', 'members: [pdf]'],
  ['skils: [pdf]', 'warning misspelled-key: skils', 'skills: [pdf]'],
  [
    'skills: [pdf]\ninstructions: Be brief.',
    'warning misspelled-key: instructions',
    'skills: [pdf]\ninstruction: Be brief.',
  ],
  ['skills: [pdf, "@office"]', 'error bundle-cycle: @office', 'skills: [pdf]'],
])('%j', (lines, expected, mended) => {
  const fixture = office(`name: office\n${lines}`);
  expect(marked(fixture)).toEqual([expected]);
  const fixed = afterFix(fixture);
  expect([fixed.text(OFFICE), fixed.findings()]).toEqual([`name: office\n${mended}\n`, []]);
});

test.each([
  ['name: Office_Set\nskills: [pdf]', 'warning invalid-name: Office_Set'],
  ['skills: [pdf]', 'error missing-field: skills'],
  ['name: office', 'warning empty-bundle: office'],
  ['name: office\nskills: { pdf: true }', 'error invalid-field: { pdf: true }'],
  ['- pdf', 'error invalid-field: - pdf'],
])('%j is one finding', (text, expected) => expect(marked(office(text))).toEqual([expected]));

test('the first of two bundles with a name wins', () => {
  expect(findingsIn(office('name: inner\nskills: [sheets]')).map(({ message }) => message)).toEqual([
    `Bundle name "inner" is also used by ${OFFICE}; this one wins, as it is read first`,
    'Bundle name "inner" is also used by skills/bundles/inner.yml; that one wins, as it is read first',
  ]);
});

test("a bundle beside its root is a fault only for a host that will not find it, and other tools' YAML never", () => {
  const beside = `=== bundles/office.yaml\nname: office\nskills: [pdf]\n${skill('skills/pdf')}=== deploy/bundle.yaml\nname: x\nskills: [y]\n`;
  checkDiagnostics(beside);
  expect(marked(beside, ['praisonai'])).toEqual(['warning undiscovered-bundle: office']);
  expect(afterFix(beside, { hosts: ['praisonai'] }).findings()).toEqual([]);
});

test('every bundle on a cycle gets the whole path, and one that only leads into it gets nothing', () => {
  const bundle = (name: string, next: string) =>
    `=== skills/bundles/${name}.yaml\nname: ${name}\nskills: ["@${next}"]\n`;
  const found = findingsIn(bundle('a', 'b') + bundle('b', 'c') + bundle('c', 'a') + bundle('d', 'a'));
  expect(found.map(({ message, related }) => [message, related.length])).toEqual([
    ['Bundle "a" includes itself: a -> b -> c -> a', 2],
    ['Bundle "b" includes itself: b -> c -> a -> b', 2],
    ['Bundle "c" includes itself: c -> a -> b -> c', 2],
  ]);
});

test('in any graph, exactly the nodes that reach themselves get a cycle, and it is a simple one', () => {
  const node = fc.nat(11).map(String);
  fc.assert(
    fc.property(fc.array(fc.tuple(node, node), { maxLength: 25 }), (edges) => {
      const nodes = [...new Set(edges.flat())];
      const graph = new Map(nodes.map((from) => [from, edges.filter(([start]) => start === from).map(([, to]) => to)]));
      const cycles = findCycles(graph);
      for (const start of nodes) {
        const reached = new Set(graph.get(start));
        for (const step of reached) for (const next of graph.get(step)!) reached.add(next);
        const cycle = cycleThrough(cycles, start) as string[];
        expect(cycle.length > 0).toBe(reached.has(start));
        if (cycle.length === 0) continue;
        expect([cycle[0], cycle.at(-1), new Set(cycle).size]).toEqual([start, start, cycle.length - 1]);
        for (const [index, step] of cycle.slice(1).entries()) expect(graph.get(cycle[index])).toContain(step);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a ring of 20,000 needs no deep recursion, and is shown by its ends', () => {
  const ring = new Map(Array.from({ length: 20_000 }, (_, index) => [`${index}`, [`${(index + 1) % 20_000}`]]));
  expect(cycleThrough(findCycles(ring), '500').join(' ')).toBe('500 501 502 503 504  497 498 499 500');
});
