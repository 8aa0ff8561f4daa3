import { unspacedWarning } from '../tokenizers/choice.js';
import { lineTokenizer, type TokenOptions } from '../tokenizers/index.js';
import { brevityPenalty } from './bleu.js';
import { checkRange, withinWordLimit, type Metric, type Score } from './metric.js';
import { risingPairs, wordOrder } from './ribes-alignment.js';
import { Vocabulary } from './vocabulary.js';

export interface RibesOptions extends TokenOptions {
  /** The exponent of unigram precision; 0.25 by default. */
  alpha?: number;
  /** The exponent of the brevity penalty; 0.1 by default. */
  beta?: number;
}

const value = (totals: ArrayLike<number>) => (100 * totals[0]) / totals[1];

/** RIBES (Isozaki et al., 2010), times 100: the mean over sentences of a rank correlation of word order. */
export function ribes(options: RibesOptions = {}): Metric<Score, string[]> {
  const { alpha = 0.25, beta = 0.1 } = options;
  checkRange("RIBES's alpha", alpha, 0, 100, false);
  checkRange("RIBES's beta", beta, 0, 100, false);
  const tokenize = lineTokenizer(options);
  const parse = (line: string) => withinWordLimit('RIBES', tokenize(line));

  function scorer(line: string): (words: string[]) => number {
    const vocabulary = new Vocabulary();
    const reference = vocabulary.add(parse(line));
    return (words) => {
      const places = wordOrder(vocabulary.find(words), reference);
      // One word has no order, but it is all that a one-word reference can ask for.
      if (places.length < (reference.length === 1 ? 1 : 2)) return 0;
      const pairs = (places.length * (places.length - 1)) / 2;
      const correlation = pairs === 0 ? 1 : risingPairs(places, reference.length) / pairs;
      return (
        correlation * (places.length / words.length) ** alpha * brevityPenalty(words.length, reference.length) ** beta
      );
    };
  }

  return {
    name: 'RIBES',
    columns: ['score', 'sentences'],
    settings: [
      ['case', 'c', options.lowercase ? 'lc' : 'mixed'],
      ['tok', 'tok', tokenize.signature],
      ['alpha', 'a', alpha],
      ['beta', 'b', beta],
    ],
    parse,
    against(lines) {
      const scorers = lines.map(scorer);
      return (words) => [scorers.reduce((best, score) => Math.max(best, score(words)), 0), 1];
    },
    value,
    result: (totals) => ({ name: 'RIBES', score: value(totals) }),
    warning: (references) => unspacedWarning('RIBES', tokenize.signature, references),
  };
}
