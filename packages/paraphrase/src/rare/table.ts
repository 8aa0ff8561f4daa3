import type { Protection } from '../protection.js';
import type { BigramModel } from './bigrams.js';
import type { Lexicon } from './lexicon.js';
import type { TableEntry } from './table-file.js';

export interface Replacement {
  words: number[];
  logProbability: number;
}

/** The part of a paraphrase table that can matter to one corpus. */
export class Table {
  /** The most words in a phrase. */
  longest = 1;
  size = 0;
  private readonly byPhrase = new Map<string, Map<string, Replacement>>();

  constructor(
    private readonly lexicon: Lexicon,
    private readonly bigrams: BigramModel,
    private readonly protection: Protection,
    private readonly phrases: boolean,
  ) {}

  /** Keeps an entry if the corpus may hold its phrase, has every word of its paraphrase, and would lose a rare word. */
  add({ phrase, paraphrase, probability }: TableEntry): void {
    const { lexicon, bigrams } = this;
    if (!this.phrases && (phrase.includes(' ') || paraphrase.includes(' '))) return;
    const from = lexicon.numbersOf(phrase);
    if (!from?.some(lexicon.isRare) || from.some((word, i) => i > 0 && !bigrams.has(from[i - 1], word))) return;
    const words = lexicon.numbersOf(paraphrase);
    if (!words || !(probability > 0) || words.some((word) => lexicon.isRare(word) && from.includes(word))) return;
    // A number that the sentence never had is as wrong as one that it lost.
    if (this.protection.spans(paraphrase).length > 0) return;

    const own = this.byPhrase.getOrInsertComputed(from.join(), () => new Map());
    // PPDB lists a pair once for each part of speech.
    const earlier = own.get(words.join());
    own.set(words.join(), {
      words,
      logProbability: Math.max(Math.log(probability), earlier?.logProbability ?? -Infinity),
    });
    this.longest = Math.max(this.longest, from.length);
    if (!earlier) this.size++;
  }

  replacementsFor(phrase: readonly number[]): Iterable<Replacement> {
    return this.byPhrase.get(phrase.join())?.values() ?? [];
  }
}
