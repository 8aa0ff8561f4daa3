import { Random } from '@honyaku/common';
import { describe, expect, it } from 'vitest';
import { formatPharaoh, MAX_ALIGNED_TOKENS, trainAligner } from '../src/index.js';

const range = (length) => Array.from({ length }, (_, i) => i);

/** Source id `w` translates as `w + 1000`, in reverse order, with ids that translate nothing put between. */
function madeUpPairs(count, seed) {
  const random = new Random(seed);
  return range(count).map(() => {
    const source = range(3 + random.below(12)).map(() => Math.floor(300 ** random.uniform()) - 1);
    const target = [];
    const links = [];
    for (const i of range(source.length).reverse()) {
      if (random.uniform() < 0.15) target.push(2000 + random.below(2));
      links.push(`${i},${target.push(source[i] + 1000) - 1}`);
    }
    return { source, target, links };
  });
}

function errorRate(aligner, pairs) {
  const found = pairs.flatMap((pair) => aligner.align(pair).map((link) => pair.links.includes(`${link}`)));
  return 1 - (2 * found.filter(Boolean).length) / (found.length + pairs.flatMap((pair) => pair.links).length);
}

const training = madeUpPairs(2000, 1);
const aligner = trainAligner(training);

describe('a trained aligner', () => {
  it('finds known links against the diagonal, in its own pairs and in new ones', () => {
    expect(errorRate(aligner, training)).toBeLessThan(0.06);
    expect(errorRate(aligner, madeUpPairs(200, 2))).toBeLessThan(0.06);
  });

  it('tells repeated words apart by their neighbours', () => {
    const pair = { source: [20, 5, 21, 22, 5, 23], target: [1023, 1005, 1022, 1021, 1005, 1020] };
    expect(formatPharaoh(aligner.align(pair))).toBe('0-5 1-4 2-3 3-2 4-1 5-0');
  });

  it('gives each token at most one link in its own direction', () => {
    for (const pair of training.slice(0, 100)) {
      for (const [side, method] of ['reverse', 'forward'].entries()) {
        const links = aligner.align(pair, method);
        expect(new Set(links.map((link) => link[side])).size).toBe(links.length);
      }
    }
  });

  it('lists translations, likeliest first', () => {
    for (const id of range(50)) expect(aligner.translations(id, 1).map(({ token }) => token)).toEqual([id + 1000]);
    const chances = aligner.translations(0).map(({ probability }) => probability);
    expect(chances).toEqual(chances.toSorted((a, b) => b - a));
    expect(chances.reduce((a, b) => a + b)).toBeCloseTo(1, 5);
    expect(aligner.translations(9999)).toEqual([]);
  });

  it('scores wrong translations low, though it was trained on them', () => {
    const wrong = range(100).map((n) => ({ source: training[n].source, target: training[n + 100].target }));
    const noisy = trainAligner([...wrong, ...training.slice(200)]);
    const scores = (pairs) => pairs.map((pair) => noisy.score(pair)).sort((a, b) => a - b);
    const right = scores(training.slice(200, 300));
    expect(scores(wrong)[95]).toBeLessThan(right[5]);
    expect(right[99]).toBeLessThanOrEqual(1);
  });

  it('is the same for words, typed arrays and an iterator, whatever it aligned before', () => {
    const convert = (tokens) => (pair) => ({ source: tokens(pair.source), target: tokens(pair.target) });
    for (const as of [convert((ids) => ids.map((id) => `w${id}`)), convert((ids) => Int32Array.from(ids))]) {
      const other = trainAligner(training.map(as).values());
      for (const pair of training.slice(0, 50).reverse()) {
        expect([other.align(as(pair)), other.score(as(pair))]).toEqual([aligner.align(pair), aligner.score(pair)]);
      }
    }
  });

  it('takes empty sides, unknown tokens and an empty corpus', () => {
    for (const [source, target] of [
      [[], []],
      [[1], []],
      [[], [1001]],
    ]) {
      expect([aligner.align({ source, target }), aligner.score({ source, target })]).toEqual([[], 0]);
    }
    expect(aligner.score({ source: [7777], target: [8888] })).toBe(0);
    expect(aligner.align({ source: [7777, 3], target: [1003, 8888] })).toContainEqual([1, 0]);
    expect(trainAligner([]).score({ source: ['a'], target: ['b'] })).toBe(0);
  });

  it('aligns the longest pair, and refuses a longer one by its number', () => {
    const source = training.flatMap((pair) => pair.source).slice(0, MAX_ALIGNED_TOKENS);
    const pair = { source, target: source.map((id) => id + 1000).reverse() };
    const right = aligner.align(pair).filter(([i, j]) => i + j === MAX_ALIGNED_TOKENS - 1);
    expect(right.length).toBeGreaterThan(0.95 * MAX_ALIGNED_TOKENS);
    expect(() => trainAligner([pair, { source: [1], target: [...source, 1] }])).toThrow(/Pair 2: its target has 2001/);
  });

  it('refuses unsplit text and a wrong number of iterations', () => {
    expect(() => trainAligner([{ source: '犬', target: 'dog' }])).toThrow(/Pair 1: its source is not an array/);
    expect(() => trainAligner([], { iterations: 0 })).toThrow(/from 1 to 100/);
  });
});
