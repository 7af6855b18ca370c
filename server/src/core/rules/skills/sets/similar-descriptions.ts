import { scalarAt } from '../../../documents/yaml-tree.js';
import { defineQuery } from '../../../library/library.js';
import { descriptionOf, nameOf, originalOf, rootOf, skillsIn } from '../../../library/skills.js';
import { quote } from '../../../wording.js';
import { defineRule } from '../../rule.js';
import { exampleSkill } from '../examples.js';
import { FILE_START } from '../reporting.js';
import { overlap, wordsOf } from './similarity.js';

export const similarDescriptions = defineRule({
  id: 'similar-descriptions',
  severity: 'warning',
  summary: 'Two skills in one root have the same description, or nearly.',
  why: "The model chooses by description, so it cannot tell them apart; usually one was copied from the other. Descriptions on one pattern are left alone when each names its own subject, as its skill's name does.",
  example: {
    bad: exampleSkill() + exampleSkill({ folder: 'skills/sign' }),
    good: exampleSkill() + exampleSkill({ folder: 'skills/sign', description: 'Signs contracts.' }),
  },
  isSetWide: true,
  skill({ library, path, report }, { header }) {
    const twin = twinOf(library, path);
    if (twin === undefined) return;
    const isSame = descriptionOf(library, twin) === descriptionOf(library, path);
    report({
      span: scalarAt(header?.root, 'description')?.span ?? FILE_START,
      message: `The description is ${isSame ? '' : 'nearly '}the same as that of ${quote(nameOf(library, twin))}, so a model cannot choose between them`,
      related: [{ file: twin, message: 'The other skill' }],
    });
  },
});

const LEAST_OVERLAP = 0.8;
const FEWEST_WORDS = 3;
/** In a shorter description, any one word may be what tells the skills apart. */
const FEWEST_TO_DIFFER = 6;
/** For each rare word. It bounds the work when thousands of descriptions share a pattern. */
const MOST_COMPARED = 4;

interface Described {
  readonly path: string;
  readonly name: string;
  readonly description: string;
  /** In alphabetical order, which settles ties in rarity. */
  readonly words: ReadonlySet<string>;
}

const describedAt = defineQuery((library, path): Described => {
  const description = descriptionOf(library, path);
  return { path, name: nameOf(library, path), description, words: new Set([...wordsOf(description)].sort()) };
});

const twinOf = defineQuery((library, path) => twinsIn(library, rootOf(library, path)).get(path), { equals: Object.is });

const twinsIn = defineQuery((library, root): ReadonlyMap<string, string> => {
  const skills = skillsIn(library, root)
    .map((path) => describedAt(library, path))
    .filter(({ words }) => words.size >= FEWEST_WORDS);
  const frequency = new Map<string, number>();
  for (const { words } of skills) for (const word of words) frequency.set(word, (frequency.get(word) ?? 0) + 1);

  // Two sets that overlap this much must share one of their rarest words, so only those are indexed.
  const holders = new Map<string, Described[]>();
  const twins = new Map<string, string>();
  for (const skill of skills) {
    const words = [...skill.words];
    // One number for each word, since a typed array sorts many times faster than a comparison function does.
    const ranks = new Float64Array(words.length);
    for (let index = 0; index < words.length; index++)
      ranks[index] = (frequency.get(words[index] ?? '') ?? 0) * words.length + index;
    const lowest = ranks.sort().subarray(0, Math.floor(words.length * (1 - LEAST_OVERLAP) + 1.001));
    const rarest = Array.from(lowest, (rank) => words[rank % words.length] ?? '');
    const compared = new Set(rarest.flatMap((word) => holders.get(word)?.slice(-MOST_COMPARED) ?? []));
    const twin = [...compared].find((other) => areConfusable(skill, other));
    if (twin && !originalOf(library, twin.path) && !originalOf(library, skill.path)) {
      twins.set(skill.path, twin.path);
      if (!twins.has(twin.path)) twins.set(twin.path, skill.path);
    }
    for (const word of rarest) holders.get(word)?.push(skill) ?? holders.set(word, [skill]);
  }
  return twins;
});

function areConfusable(a: Described, b: Described): boolean {
  const sizes = [a.words.size, b.words.size];
  if (a.name === b.name || Math.min(...sizes) < Math.max(...sizes) * LEAST_OVERLAP) return false;
  const least = Math.min(...sizes) < FEWEST_TO_DIFFER ? 1 : LEAST_OVERLAP;
  return overlap(a.words, b.words) >= least && !namesOwnSubject(a, b) && !namesOwnSubject(b, a);
}

/** Further on, each of two siblings may name the other, to send the model there. */
const OPENING = 100;

function namesOwnSubject(skill: Described, other: Described): boolean {
  const [own, others] = [
    wordsOf(skill.description.slice(0, OPENING)),
    wordsOf(other.description.slice(0, OPENING * 1.5)),
  ];
  return [...wordsOf(skill.name)].some(
    (word) => (own.has(word) && !others.has(word)) || (skill.words.has(word) && !other.words.has(word)),
  );
}
