import { HonyakuError } from '@honyaku/common';
import { loadSegmenterSync } from '@honyaku/segment';
import { commonWords, countWords, isUnsegmented, joinWords, Preparation, splitWords } from '@honyaku/subword';
import type { PreparationStep, Word } from '@honyaku/subword';

/** Texts that can be gone through more than once: an array, or a file that is opened anew each time. */
export type Texts = Iterable<string> | AsyncIterable<string>;

export interface LexiconOptions {
  /** How many of the commonest words are not rare. The default is those that occur twice, up to 30,000. */
  keep?: number;
  /** What the model does to the text before it looks words up. Unspaced Japanese gets `mecab` unasked. */
  preparation?: readonly PreparationStep[];
}

/** The number of every word that the corpus lacks. */
const UNSEEN = -1;

const mecab = (text: string) =>
  loadSegmenterSync()
    .words(text)
    .map(({ end }) => end);

/** A corpus's words, cut as a word-level vocabulary cuts them, and numbered from 1 with the commonest first. */
export class Lexicon {
  private readonly numbers: Map<string, number>;

  private constructor(
    readonly preparation: Preparation,
    private readonly words: string[],
    /** How many are not rare. */
    readonly kept: number,
  ) {
    this.numbers = new Map(words.map((word, index) => [word, index + 1]));
  }

  static async of(texts: Texts, { keep, preparation: steps = [] }: LexiconOptions = {}): Promise<Lexicon> {
    if ('next' in texts)
      throw new HonyakuError('input', 'The texts are read more than once; give an array, not an iterator.');
    const preparation = new Preparation(steps, mecab);
    const counts = await countWords(texts, preparation);
    if (!steps.includes('mecab') && isUnsegmented(counts))
      return Lexicon.of(texts, { keep, preparation: [...steps, 'mecab'] });
    return new Lexicon(preparation, commonWords(counts, counts.size || 1), commonWords(counts, keep).length);
  }

  get size(): number {
    return this.words.length;
  }

  numberOf(word: string): number {
    return this.numbers.get(word) ?? UNSEEN;
  }

  /** The numbers of a table's phrase, if the corpus has all of its words. */
  numbersOf(phrase: string): number[] | undefined {
    const numbers = this.preparation
      .rewrite(phrase)
      .split(/\s+/)
      .map((word) => this.numberOf(word));
    return numbers.includes(UNSEEN) ? undefined : numbers;
  }

  word(number: number): string {
    return this.words[number - 1];
  }

  readonly isRare = (number: number): boolean => number > this.kept || number === UNSEEN;

  /** The words' offsets are those of `prepared`. */
  split(text: string): { prepared: string; words: Word[]; numbers: number[] } {
    const prepared = this.preparation.rewrite(text);
    const words = splitWords(prepared, this.preparation.boundaries(prepared));
    return { prepared, words, numbers: words.map(({ piece }) => this.numberOf(piece)) };
  }

  join(numbers: readonly number[]): string {
    const words = numbers.map((number) => this.word(number));
    return joinWords(words, this.preparation.steps.includes('mecab'));
  }
}
