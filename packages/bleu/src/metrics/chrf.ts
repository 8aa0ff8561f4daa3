import { splitWords } from '../python-text.js';
import { checkRange, type Metric, type Score } from './metric.js';
import { MAX_ORDER, ngramCount, NgramIndex, ordersUpTo } from './ngram-index.js';
import { pairMatcher } from './pair-matcher.js';
import { Vocabulary } from './vocabulary.js';

export interface ChrfOptions {
  /** The longest character n-gram; 6 by default. */
  charOrder?: number;
  /** The longest word n-gram; 0 by default, and 2 for chrF++. */
  wordOrder?: number;
  /** How many times more recall matters than precision; 2 by default. */
  beta?: number;
  lowercase?: boolean;
  /** Keeps white space in character n-grams. */
  whitespace?: boolean;
  /** Averages the F-scores of all orders, as chrF++.py and NLTK do, instead of leaving out the empty orders. */
  epsSmoothing?: boolean;
}

interface ChrfText {
  characters: number[];
  words: string[];
}

const EPSILON = 1e-16;
const PUNCTUATION = /[!-/:-@[-`{-~]/;

function codePoints(text: string): number[] {
  const points: number[] = [];
  for (let i = 0; i < text.length; i++) {
    const point = text.codePointAt(i)!;
    if (point > 0xffff) i++;
    points.push(point);
  }
  return points;
}

/** chrF++ takes one mark off a word at most, and prefers the last: `(hi)` gives `(hi` and `)`. */
function detachPunctuation(word: string): string | string[] {
  if (word.length === 1) return word;
  if (PUNCTUATION.test(word.slice(-1))) return [word.slice(0, -1), word.slice(-1)];
  return PUNCTUATION.test(word[0]) ? [word[0], word.slice(1)] : word;
}

/** Writes the hypothesis's n-grams, the reference's, and the matches, for each order. Returns where they end. */
function setCounts(
  statistics: number[],
  at: number,
  length: number,
  referenceLength: number,
  matches: ArrayLike<number>,
) {
  for (let n = 1; n <= matches.length; n++) {
    const inReference = ngramCount(referenceLength, n);
    statistics[at++] = inReference > 0 ? ngramCount(length, n) : 0;
    statistics[at++] = inReference;
    statistics[at++] = matches[n - 1];
  }
  return at;
}

/** For one reference: appends a hypothesis's counts. */
function ngramCounter(reference: number[], order: number): (hypothesis: number[], statistics: number[]) => void {
  if (order === 0) return () => {};
  const index = new NgramIndex([reference], order);
  return (hypothesis, statistics) =>
    setCounts(statistics, statistics.length, hypothesis.length, reference.length, index.matches(hypothesis));
}

/** chrF (Popović, 2015), and chrF++ (Popović, 2017) with `wordOrder: 2`. */
export function chrf(options: ChrfOptions = {}): Metric<Score, ChrfText> {
  const { charOrder = 6, wordOrder = 0, beta = 2, lowercase, whitespace = false, epsSmoothing } = options;
  checkRange("chrF's word order", wordOrder, 0, MAX_ORDER);
  checkRange("chrF's character order", charOrder, wordOrder > 0 ? 0 : 1, MAX_ORDER);
  checkRange("chrF's beta", beta, 0, 1e6, false);
  const name = `chrF${beta}${'+'.repeat(wordOrder)}`;
  const orders = [...ordersUpTo(charOrder).map((n) => `Char${n}`), ...ordersUpTo(wordOrder).map((n) => `Word${n}`)];

  function fScore(precision: number, recall: number): number {
    const denominator = beta ** 2 * precision + recall;
    if (denominator === 0) return epsSmoothing ? EPSILON : 0;
    return ((1 + beta ** 2) * precision * recall) / denominator;
  }

  function meanOfScores(totals: ArrayLike<number>): number {
    const share = (matches: number, ngrams: number) => (ngrams > 0 ? matches / ngrams : EPSILON);
    let sum = 0;
    for (let i = 0; i < totals.length; i += 3) {
      sum += fScore(share(totals[i + 2], totals[i]), share(totals[i + 2], totals[i + 1]));
    }
    return (100 * sum) / orders.length;
  }

  function scoreOfMeans(totals: ArrayLike<number>): number {
    let precision = 0;
    let recall = 0;
    let present = 0;
    for (let i = 0; i < totals.length; i += 3) {
      if (totals[i] === 0 || totals[i + 1] === 0) continue;
      precision += totals[i + 2] / totals[i];
      recall += totals[i + 2] / totals[i + 1];
      present++;
    }
    return present === 0 ? 0 : 100 * fScore(precision / present, recall / present);
  }

  const value = epsSmoothing ? meanOfScores : scoreOfMeans;

  function parse(line: string): ChrfText {
    const text = lowercase ? line.toLowerCase() : line;
    const words = splitWords(text);
    return {
      characters: codePoints(whitespace ? text : words.join('')),
      words: wordOrder > 0 ? words.flatMap(detachPunctuation) : [],
    };
  }

  return {
    name,
    columns: orders.flatMap((order) => [`hypothesis${order}`, `reference${order}`, `matches${order}`]),
    settings: [
      ['case', 'c', lowercase ? 'lc' : 'mixed'],
      ['eff', 'e', !epsSmoothing],
      ['nc', 'nc', charOrder],
      ['nw', 'nw', wordOrder],
      ['space', 's', whitespace],
    ],
    parse,
    against(lines) {
      const vocabulary = new Vocabulary();
      const references = lines
        .map(parse)
        .map(({ characters, words }) => ({
          countCharacters: ngramCounter(characters, charOrder),
          countWords: ngramCounter(vocabulary.add(words), wordOrder),
        }));
      return ({ characters, words }) => {
        const ids = vocabulary.find(words);
        let best: number[] | undefined;
        for (const { countCharacters, countWords } of references) {
          const statistics: number[] = [];
          countCharacters(characters, statistics);
          countWords(ids, statistics);
          if (!best || value(statistics) > value(best)) best = statistics;
        }
        return best!;
      };
    },
    among(texts) {
      const vocabulary = new Vocabulary();
      const parsed = texts.map(parse);
      const kinds = [
        { order: charOrder, sequences: parsed.map(({ characters }) => characters) },
        { order: wordOrder, sequences: parsed.map(({ words }) => vocabulary.add(words)) },
      ].flatMap((kind) => (kind.order > 0 ? { ...kind, matchesOf: pairMatcher(kind.sequences, kind.order) } : []));
      const statistics = new Array<number>(3 * orders.length).fill(0);
      return (hypothesis, reference) => {
        let at = 0;
        for (const { sequences, matchesOf } of kinds) {
          const matches = matchesOf(hypothesis, reference);
          at = setCounts(statistics, at, sequences[hypothesis].length, sequences[reference].length, matches);
        }
        return statistics;
      };
    },
    value,
    result: (totals) => ({ name, score: value(totals) }),
  };
}
