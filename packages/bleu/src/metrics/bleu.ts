import { HonyakuError } from '@honyaku/common';
import { fixed } from '../python-text.js';
import { unspacedWarning } from '../tokenizers/choice.js';
import { lineTokenizer, type TokenOptions } from '../tokenizers/index.js';
import { checkRange, type Metric, type Score } from './metric.js';
import { MAX_ORDER, ngramCount, NgramIndex, ordersUpTo } from './ngram-index.js';
import { pairMatcher } from './pair-matcher.js';
import { Vocabulary } from './vocabulary.js';

export const SMOOTH_METHODS = ['none', 'floor', 'add-k', 'exp'] as const;
export type SmoothMethod = (typeof SMOOTH_METHODS)[number];
const DEFAULT_SMOOTH_VALUES: Partial<Record<SmoothMethod, number>> = { floor: 0.1, 'add-k': 1 };

export interface BleuOptions extends TokenOptions {
  /** What to do about an order with no match (Chen and Cherry, 2014). The default is `exp`. */
  smoothMethod?: SmoothMethod;
  /** For `floor` (0.1) and `add-k` (1). */
  smoothValue?: number;
  /** Leaves out the orders that the hypothesis is too short to have. On by default only in `sentenceBleu`. */
  effectiveOrder?: boolean;
  /** The longest n-gram; 4 by default. */
  maxOrder?: number;
}

export interface BleuScore extends Score {
  /** In per cent and after smoothing, for each order from 1. */
  precisions: number[];
  matches: number[];
  ngrams: number[];
  brevityPenalty: number;
  hypothesisLength: number;
  referenceLength: number;
}

export function brevityPenalty(hypothesisLength: number, referenceLength: number): number {
  return hypothesisLength < referenceLength ? Math.exp(1 - referenceLength / hypothesisLength) : 1;
}

/** The shorter one wins a tie. */
function closestLength(references: readonly (readonly number[])[], target: number): number {
  let closest = references[0].length;
  for (let i = 1; i < references.length; i++) {
    const { length } = references[i];
    const gain = Math.abs(closest - target) - Math.abs(length - target);
    if (gain > 0 || (gain === 0 && length < closest)) closest = length;
  }
  return closest;
}

/** BLEU (Papineni et al., 2002). */
export function bleu(options: BleuOptions = {}): Metric<BleuScore, string[]> {
  const { smoothMethod = 'exp', effectiveOrder = false, maxOrder = 4 } = options;
  if (!SMOOTH_METHODS.includes(smoothMethod)) {
    const known = SMOOTH_METHODS.join(', ');
    throw new HonyakuError('option', `There is no smoothing method "${smoothMethod}"; choose from ${known}.`);
  }
  const smoothValue = options.smoothValue ?? DEFAULT_SMOOTH_VALUES[smoothMethod] ?? 0;
  checkRange('The smoothing value', smoothValue, 0, 1e6, false);
  checkRange('The n-gram order', maxOrder, 1, MAX_ORDER);
  const tokenize = lineTokenizer(options);
  const orders = ordersUpTo(maxOrder);

  /** Stops before the first order that has no n-grams. */
  function smoothedPrecisions(totals: ArrayLike<number>): number[] {
    const precisions: number[] = [];
    if (totals[2] === 0) return precisions;
    for (let n = 0, divisor = 1; n < maxOrder; n++) {
      const added = smoothMethod === 'add-k' && n > 0 ? smoothValue : 0;
      const matches = totals[2 + n] + added;
      const ngrams = totals[2 + maxOrder + n] + added;
      if (ngrams === 0) break;
      if (matches > 0) precisions.push((100 * matches) / ngrams);
      else if (smoothMethod === 'exp') precisions.push(100 / ((divisor *= 2) * ngrams));
      else precisions.push(smoothMethod === 'floor' ? (100 * smoothValue) / ngrams : 0);
    }
    return precisions;
  }

  function value(totals: ArrayLike<number>): number {
    const precisions = smoothedPrecisions(totals);
    if (precisions.length < (effectiveOrder ? 1 : maxOrder)) return 0;
    let logSum = 0;
    for (let n = 0; n < precisions.length; n++) logSum += Math.log(precisions[n]);
    return brevityPenalty(totals[0], totals[1]) * Math.exp(logSum / precisions.length);
  }

  return {
    name: 'BLEU',
    columns: [
      'hypothesisLength',
      'referenceLength',
      ...['matches', 'ngrams'].flatMap((of) => orders.map((n) => of + n)),
    ],
    settings: [
      ['case', 'c', options.lowercase ? 'lc' : 'mixed'],
      ['eff', 'e', effectiveOrder],
      ['tok', 'tok', tokenize.signature],
      ['smooth', 's', smoothMethod + (smoothMethod in DEFAULT_SMOOTH_VALUES ? `[${fixed(smoothValue, 2)}]` : '')],
      ...(maxOrder === 4 ? [] : [['order', 'n', maxOrder] as const]),
    ],
    parse: tokenize,
    against(lines) {
      const vocabulary = new Vocabulary();
      const references = lines.map((line) => vocabulary.add(tokenize(line)));
      const index = new NgramIndex(references, maxOrder);
      return (words) => {
        const matches = index.matches(vocabulary.find(words));
        const statistics = [words.length, closestLength(references, words.length)];
        for (let n = 0; n < maxOrder; n++) statistics.push(matches[n]);
        for (let n = 1; n <= maxOrder; n++) statistics.push(ngramCount(words.length, n));
        return statistics;
      };
    },
    among(texts) {
      const vocabulary = new Vocabulary();
      const words = texts.map((text) => vocabulary.add(tokenize(text)));
      const matchesOf = pairMatcher(words, maxOrder);
      const statistics = new Float64Array(2 + 2 * maxOrder);
      return (hypothesis, reference) => {
        const matches = matchesOf(hypothesis, reference);
        statistics[0] = words[hypothesis].length;
        statistics[1] = words[reference].length;
        for (let n = 0; n < maxOrder; n++) {
          statistics[2 + n] = matches[n];
          statistics[2 + maxOrder + n] = ngramCount(statistics[0], n + 1);
        }
        return statistics;
      };
    },
    value,
    result(totals) {
      const [hypothesisLength, referenceLength, ...counts] = Array.from(totals);
      const smoothed = smoothedPrecisions(totals);
      const precisions = orders.map((n) => smoothed[n - 1] ?? 0);
      const penalty = brevityPenalty(hypothesisLength, referenceLength);
      const ratio = referenceLength > 0 ? hypothesisLength / referenceLength : 0;
      const lengths = `ratio = ${fixed(ratio, 3)} hyp_len = ${hypothesisLength} ref_len = ${referenceLength}`;
      return {
        name: 'BLEU',
        score: value(totals),
        verbose: `${precisions.map((precision) => fixed(precision, 1)).join('/')} (BP = ${fixed(penalty, 3)} ${lengths})`,
        precisions,
        matches: counts.slice(0, maxOrder),
        ngrams: counts.slice(maxOrder),
        brevityPenalty: penalty,
        hypothesisLength,
        referenceLength,
      };
    },
    warning: (references) => unspacedWarning('BLEU', tokenize.signature, references),
  };
}
