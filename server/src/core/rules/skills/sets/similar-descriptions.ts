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
  readonly words: ReadonlySet<string>;
}

const describedAt = defineQuery((library, path): Described => {
  const description = descriptionOf(library, path);
  return { path, name: nameOf(library, path), description, words: wordsOf(description) };
});

const twinOf = defineQuery((library, path) => twinsIn(library, rootOf(library, path)).get(path), { equals: Object.is });

interface Word {
  uses: number;
  /** Its place by first appearance, which settles ties in rarity. */
  readonly order: number;
  /** The skills so far that have it among their rarest. */
  holders: Described[] | undefined;
}

const twinsIn = defineQuery((library, root): ReadonlyMap<string, string> => {
  const vocabulary = new Map<string, Word>();
  const skills: { skill: Described; words: Word[] }[] = [];
  for (const path of skillsIn(library, root)) {
    const skill = describedAt(library, path);
    if (skill.words.size < FEWEST_WORDS) continue;
    const words: Word[] = [];
    for (const text of skill.words) {
      let word = vocabulary.get(text);
      if (!word) {
        word = { uses: 0, order: vocabulary.size, holders: undefined };
        vocabulary.set(text, word);
      }
      word.uses++;
      words.push(word);
    }
    skills.push({ skill, words });
  }

  // Two sets that overlap this much must share one of their rarest words, so only those are indexed.
  const twins = new Map<string, string>();
  for (const { skill, words } of skills) {
    let twin: Described | undefined;
    for (const word of rarestOf(words, Math.floor(words.length * (1 - LEAST_OVERLAP) + 1.001))) {
      twin ??= word.holders?.slice(-MOST_COMPARED).find((other) => areConfusable(skill, other));
      word.holders ??= [];
      word.holders.push(skill);
    }
    if (twin && !originalOf(library, twin.path) && !originalOf(library, skill.path)) {
      twins.set(skill.path, twin.path);
      if (!twins.has(twin.path)) twins.set(twin.path, skill.path);
    }
  }
  return twins;
});

/** By insertion, since most words are too common to be placed at all. */
function rarestOf(words: readonly Word[], wanted: number): Word[] {
  const rarest: Word[] = [];
  for (const word of words) {
    let place = rarest.length;
    for (; place > 0; place--) {
      const other = rarest[place - 1] as Word;
      if ((other.uses - word.uses || other.order - word.order) < 0) break;
      if (place < wanted) rarest[place] = other;
    }
    if (place < wanted) rarest[place] = word;
  }
  return rarest;
}

function areConfusable(a: Described, b: Described): boolean {
  const fewer = Math.min(a.words.size, b.words.size);
  if (fewer < Math.max(a.words.size, b.words.size) * LEAST_OVERLAP || a.name === b.name) return false;
  const least = fewer < FEWEST_TO_DIFFER ? 1 : LEAST_OVERLAP;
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
