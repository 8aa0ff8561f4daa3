import type { Hypothesis, Paraphraser } from '@honyaku/corpus';
import { firstDistinct } from './select.js';

/** Takes the generators' paraphrases in turns, since their scores are not comparable. One fills in for another that runs out. */
export function combineParaphrasers(paraphrasers: readonly Paraphraser[]): Paraphraser {
  return {
    async paraphrase(sentences, count) {
      const results: Hypothesis[][][] = []; // [generator, sentence, rank]
      for (const paraphraser of paraphrasers) results.push(await paraphraser.paraphrase(sentences, count));
      return sentences.map((sentence, index) => {
        const ranked = results.flatMap((lists) => lists[index].map((paraphrase, rank) => ({ paraphrase, rank })));
        const inTurns = ranked.sort((a, b) => a.rank - b.rank).map(({ paraphrase }) => paraphrase);
        return firstDistinct(sentence, inTurns, count);
      });
    },
  };
}
