import type { ParsedWord } from '../types.js';

/** One word of a whole, labelled dependency tree. */
export interface TreeWord extends ParsedWord {
  text: string;
  head: number;
  /** A Universal Dependencies relation, such as `nsubj`. */
  relation: string;
}

/** A word with the phrases that depend on it, on either side. An absent phrase is `undefined` or `false`. */
export interface Phrase {
  text: string;
  relation: string;
  before?: readonly (Phrase | undefined | false)[];
  after?: readonly (Phrase | undefined | false)[];
}

export interface Sentence {
  text: string;
  tree: TreeWord[];
}

export const word = (text: string, relation: string): Phrase => ({ text, relation });

function inOrder(phrase: Phrase, head?: Phrase): { phrase: Phrase; head?: Phrase }[] {
  const dependents = (side: Phrase['before'] = []) => side.flatMap((child) => (child ? inOrder(child, phrase) : []));
  return [...dependents(phrase.before), { phrase, head }, ...dependents(phrase.after)];
}

/** Writes out a sentence, with `separator` between words but not before punctuation. */
export function spellOut(root: Phrase, separator: string): Sentence {
  const words = inOrder(root);
  let text = '';
  const tree = words.map(({ phrase, head }) => {
    if (text !== '' && phrase.relation !== 'punct') text += separator;
    const start = text.length;
    text += phrase.text;
    const headIndex = words.findIndex((other) => other.phrase === head);
    return { text: phrase.text, start, end: text.length, head: headIndex, relation: phrase.relation };
  });
  return { text, tree };
}
