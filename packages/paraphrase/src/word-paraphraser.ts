import type { Hypothesis, Paraphraser } from '@honyaku/corpus';
import type { Filler, MaskedModel } from './bert/masked-model.js';
import { Protection, type ProtectionOptions } from './protection.js';
import { checkCount, firstDistinct } from './select.js';
import { cosine, type WordVectors } from './vectors/vectors.js';
import { findWords, isWord, type Span } from './words.js';

export interface WordOptions {
  /** Without them, probability alone ranks the fillers, whatever they mean. */
  vectors?: WordVectors;
  /** How many fillers to weigh for each word. The default is 10, or the number of paraphrases if that is more. */
  fillers?: number;
  protect?: ProtectionOptions;
  /** Told of each sentence that gets no paraphrase because the model cannot read so much. */
  onTooLong?: (sentence: string) => void;
}

/** Its score is the probability plus the cosine. */
export interface WordParaphrase extends Required<Hypothesis> {
  word: string;
  replacement: string;
  probability: number;
  cosine: number;
}

const LEAST_FILLERS = 10;
/** Enough to fill batches of every length, and few enough to keep memory flat. */
const SENTENCES_AT_ONCE = 256;

/** Masks each word in turn, and ranks what a masked language model puts there by probability and by likeness to the word. */
export class WordParaphraser implements Paraphraser {
  private readonly protection: Protection;

  constructor(
    private readonly model: MaskedModel,
    private readonly options: WordOptions = {},
  ) {
    if (options.fillers !== undefined) checkCount(options.fillers, 'The number of fillers');
    this.protection = new Protection(options.protect);
  }

  async paraphrase(sentences: readonly string[], count: number): Promise<WordParaphrase[][]> {
    checkCount(count);
    const { fillers = Math.max(LEAST_FILLERS, count), onTooLong } = this.options;
    const readable = [...new Set(sentences)].filter((sentence) => {
      const fits = this.model.fits(sentence);
      if (!fits) onTooLong?.(sentence);
      return fits;
    });
    const found = new Map<string, WordParaphrase[]>();
    for (let first = 0; first < readable.length; first += SENTENCES_AT_ONCE) {
      const group = readable.slice(first, first + SENTENCES_AT_ONCE);
      const requests = group.map((text) => ({ text, gaps: this.replaceableWords(text) }));
      const filled = await this.model.fill(requests, fillers);
      requests.forEach(({ text, gaps }, index) => {
        const candidates = gaps.flatMap((gap, i) => this.rewordings(text, gap, filled[index][i]));
        candidates.sort((a, b) => b.score - a.score);
        found.set(text, firstDistinct(text, candidates, count, this.protection.keptBy(text)));
      });
    }
    return sentences.map((sentence) => found.get(sentence) ?? []);
  }

  /** The words that are masked: all but punctuation and what is protected. */
  replaceableWords(text: string): Span[] {
    const spans = this.protection.spans(text);
    return findWords(text).filter(
      ({ start, end }) => isWord(text.slice(start, end)) && !spans.some((span) => span.start < end && start < span.end),
    );
  }

  private rewordings(sentence: string, { start, end }: Span, fillers: Filler[]): WordParaphrase[] {
    const { vectors } = this.options;
    const word = sentence.slice(start, end);
    const original = vectors?.vector(word);
    return fillers.map(({ word: replacement, probability }) => {
      const likeness = cosine(original, vectors?.vector(replacement));
      const text = sentence.slice(0, start) + replacement + sentence.slice(end);
      return { text, score: probability + likeness, word, replacement, probability, cosine: likeness };
    });
  }
}
