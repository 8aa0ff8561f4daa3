import { HonyakuError } from '@honyaku/common';
import { commonWords, countWords, isUnsegmented, WordTokenizer, type Preparation } from '@honyaku/subword';
import type { TrainingSet } from '../data/training-set.js';
import type { Side } from '../model/architecture.js';

/** One vocabulary of whole words for the given sides. It counts the whole corpus, since a sample would miss rare words. */
export async function learnWords(set: TrainingSet, sides: Side[], preparations: Preparation[], size?: number) {
  const counts = new Map<string, number>();
  for (const [i, side] of sides.entries()) {
    async function* texts() {
      for await (const record of set.train) if (!record.repeated) yield record[side];
    }
    const own = await countWords(texts(), preparations[i]);
    if (isUnsegmented(own)) {
      const cure = `add mecab to preparation.${side}`;
      throw new HonyakuError('option', `The ${side} is Japanese with no spaces, so it has no words to count; ${cure}.`);
    }
    for (const [word, count] of own) counts.set(word, (counts.get(word) ?? 0) + count);
  }
  const words = commonWords(counts, size);
  return preparations.map((preparation) => WordTokenizer.of(words, preparation));
}
