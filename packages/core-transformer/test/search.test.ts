import { Random } from '@honyaku/common';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { BeamSearch, Sampling, search } from '../src/index.js';

const [START, END, A, B, SPACE] = [0, 1, 2, 3, 4];
const vocabulary = { bosId: START, eosId: END, banned: new Set([START]), blank: new Set([SPACE]) };

/** Searches a model given as each prefix's probabilities for [start, end, A, B, space]. */
async function searchWith(next, strategy, rows, maxLength = 10, minLength = 1) {
  let prefixes = [];
  const step = async ({ tokens, parents }) => {
    prefixes = [...tokens].map((token, row) => (token === START ? [] : [...prefixes[parents[row]], token]));
    return prefixes.map((prefix) => ({
      tokens: [START, END, A, B, SPACE],
      gains: Float32Array.from(next(prefix), Math.log),
    }));
  };
  await search({ step }, vocabulary, rows, [{ strategy, minLength, maxLength }]);
  return strategy.finished.map(({ ids }) => ids);
}

test('a beam of two recovers from the likelier first token', async () => {
  const table = { '': [0, 0, 0.6, 0.4, 0], [A]: [0, 0.3, 0.25, 0.25, 0.2], [B]: [0, 0.9, 0.05, 0.05, 0] };
  const next = (prefix) => table[prefix.join()] ?? [0, 0.25, 0.25, 0.25, 0.25];
  expect(await searchWith(next, new BeamSearch(1, END, 0), 1)).toEqual([[A]]);
  expect((await searchWith(next, new BeamSearch(2, END, 0), 2))[0]).toEqual([B]);
});

test.each([1, 2, 10])(
  'a model that favours the end, or a space, still says something within %i tokens',
  async (limit) => {
    const next = () => [0, 0.9, 0.02, 0.01, 0.07];
    const sampling = new Sampling(3, END, new Random(1), { temperature: 1, lengthPenalty: 1 });
    for (const strategy of [new BeamSearch(3, END, 1), sampling]) {
      const found = await searchWith(next, strategy, 3, limit);
      expect(found.length).toBeGreaterThan(0);
      for (const ids of found) expect(ids.some((id) => id !== SPACE) && ids.length <= limit).toBe(true);
    }
  },
);

test('a translation is no shorter than asked', async () => {
  expect(await searchWith(() => [0, 0.9, 0.06, 0.04, 0], new BeamSearch(1, END, 1), 1, 10, 3)).toEqual([[A, A, A]]);
});

test('a beam wide enough for every path finds the best, at any length penalty', async () => {
  const property = fc.property(fc.integer(), fc.constantFrom(0, 0.6, 1), async (seed, penalty) => {
    const next = (prefix) => {
      const random = new Random(seed, ...prefix);
      const weights = [0, random.uniform(), random.uniform(), random.uniform(), 0];
      return weights.map((weight) => weight / weights.reduce((a, b) => a + b));
    };
    const grow = (ids) => (ids.length === 3 ? [] : [A, B].flatMap((id) => [[...ids, id], ...grow([...ids, id])]));
    const score = (ids) =>
      [...ids, END].reduce((total, id, i) => total + Math.log(next(ids.slice(0, i))[id]), 0) /
      (ids.length + 1) ** penalty;
    const [best] = grow([]).sort((a, b) => score(b) - score(a));
    expect((await searchWith(next, new BeamSearch(16, END, penalty), 16, 3))[0]).toEqual(best);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each([
  [{ temperature: 1 }, 0.75],
  [{ temperature: 0.5 }, 0.9],
  [{ temperature: 1, topK: 1 }, 1],
])('sampling with %j follows the distribution', async (options, share) => {
  const next = (prefix) => (prefix.length > 0 ? [0, 1, 0, 0, 0] : [0, 0, 0.75, 0.25, 0]);
  const drawn = await searchWith(next, new Sampling(4000, END, new Random(1), { ...options, lengthPenalty: 1 }), 4000);
  expect(Math.abs(drawn.filter(([id]) => id === A).length / 4000 - share)).toBeLessThan(0.02);
});
