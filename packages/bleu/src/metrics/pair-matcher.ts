import { NgramIndex } from './ngram-index.js';

function countBits(bits: number): number {
  bits -= (bits >>> 1) & 0x55555555;
  bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
  return Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/**
 * Counts the clipped n-gram matches of any two of the sequences, for each order from 1, into one array that it reuses.
 * Each sequence becomes a set of bits, so one AND compares 32 n-grams. Only its words that are not zero are kept, so a
 * pair never costs more than its length, however many sequences there are.
 */
export function pairMatcher(sequences: readonly (readonly number[])[], order: number) {
  const numbersOf = new NgramIndex(sequences, order).numbering();
  // Room for the n-grams of one sequence, word by word, with the orders interleaved.
  const spread = new Int32Array(order * (1 + (sequences.reduce((sum, { length }) => sum + length, 0) >>> 5)));
  const places: number[] = [];
  const words: number[] = [];
  /** Where the words of each sequence and order begin. */
  const starts = [0];
  for (const sequence of sequences) {
    numbersOf(sequence).forEach((numbers, n) => {
      for (const number of numbers) {
        const place = (number >>> 5) * order + n;
        if (spread[place] === 0) places.push(place);
        spread[place] |= 1 << number;
      }
      for (let i = words.length; i < places.length; i++) {
        words.push(spread[places[i]]);
        spread[places[i]] = 0;
      }
      starts.push(places.length);
    });
  }

  const matches = new Int32Array(order);
  let laidOut = -1;
  return (one: number, other: number): Int32Array => {
    if (one !== laidOut) {
      if (laidOut >= 0)
        for (let i = starts[laidOut * order]; i < starts[(laidOut + 1) * order]; i++) spread[places[i]] = 0;
      for (let i = starts[one * order]; i < starts[(one + 1) * order]; i++) spread[places[i]] = words[i];
      laidOut = one;
    }
    for (let n = 0, i = starts[other * order]; n < order; n++) {
      let count = 0;
      for (const end = starts[other * order + n + 1]; i < end; i++) count += countBits(spread[places[i]] & words[i]);
      matches[n] = count;
    }
    return matches;
  };
}
