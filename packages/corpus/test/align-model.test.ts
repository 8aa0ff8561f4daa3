import { Random } from '@honyaku/common';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Hmm } from '../src/align/hmm.js';
import { FIRST_JUMPS, JumpCounts } from '../src/align/jumps.js';
import { Lexicon } from '../src/align/lexicon.js';
import { LinkCounts } from '../src/align/link-counts.js';
import { settings } from '../src/align/settings.js';

const range = (length) => Array.from({ length }, (_, i) => i);
const sum = (values) => values.reduce((a, b) => a + b, 0);

function jumpChances(jumps, from, positions) {
  const weights = range(positions).map((to) => {
    const distance = to - from;
    const near = { '-1': jumps.back, 0: jumps.stay, 1: jumps.on }[distance];
    const far = (distance > 0 ? jumps.farOn : jumps.farBack) * settings.jumpDecay ** (Math.abs(distance) - 2);
    return (near ?? far) + jumps.anywhere;
  });
  return weights.map((weight) => weight / sum(weights));
}

/** Each link's chance, by listing every path. */
function byEnumeration(jumps, emissions, nulls, positions) {
  const chances = emissions.map(() => 0);
  let total = 0;
  const walk = (step, from, chance, cells) => {
    if (step === nulls.length) {
      total += chance;
      return cells.forEach((cell) => (chances[cell] += chance));
    }
    walk(step + 1, from, chance * nulls[step], cells);
    const moves = step === 0 ? range(positions).map(() => 1 / positions) : jumpChances(jumps, from, positions);
    moves.forEach((move, to) => {
      const cell = step * positions + to;
      walk(step + 1, to, chance * move * emissions[cell], [...cells, cell]);
    });
  };
  range(positions).forEach((from) => walk(0, from, 1, []));
  return chances.map((chance) => chance / total);
}

describe('the hidden Markov model', () => {
  it('gives the chances that listing every path gives', () => {
    const random = new Random(1);
    const draw = () => 0.01 + random.uniform();
    for (const positions of [1, 2, 3, 6]) {
      for (const steps of [1, 2, 3, 4]) {
        const jumps = Object.fromEntries(Object.keys(FIRST_JUMPS).map((kind) => [kind, draw()]));
        const [emissions, nulls] = [range(steps * positions).map(draw), range(steps).map(draw)];
        const hmm = new Hmm(jumps);
        hmm.reserve(emissions.length).set(emissions);
        hmm.nulls.set(nulls);
        hmm.infer(steps, positions);
        byEnumeration(jumps, emissions, nulls, positions).forEach((chance, cell) =>
          expect(hmm.cells[cell]).toBeCloseTo(chance, 10),
        );
      }
    }
  });

  it('recovers the jumps that made its paths', () => {
    const truth = { farBack: 0.2, back: 1, stay: 3, on: 12, farOn: 1, anywhere: 0.1 };
    const random = new Random(2);
    const path = [0];
    while (path.length < 5000) {
      let left = random.uniform();
      path.push(jumpChances(truth, path.at(-1), 20).findIndex((chance) => (left -= chance) < 0));
    }
    let jumps = FIRST_JUMPS;
    for (let round = 0; round < 10; round++) {
      const counts = new JumpCounts(jumps);
      counts.add(path, 20);
      jumps = counts.improved();
    }
    const learned = jumpChances(jumps, 10, 20);
    jumpChances(truth, 10, 20).forEach((chance, to) => expect(Math.abs(learned[to] - chance)).toBeLessThan(0.02));
  });
});

describe('the lexicon', () => {
  it('holds what a dense table holds', async () => {
    const entry = fc.tuple(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 499 }));
    const property = fc.property(fc.array(entry, { maxLength: 3000, size: 'max' }), (entries) => {
      const links = new LinkCounts();
      const expected = Array(10 * 500).fill(0);
      for (const [source, target] of entries) {
        links.add(source, target, 1);
        expected[source * 500 + target]++;
      }
      const found = new Float64Array(expected.length);
      new Lexicon(links, 10, 500).lookUp(Int32Array.from(range(10)), Int32Array.from(range(500)), found);
      expect([...found]).toEqual(expected);
    });
    await fc.assert(property, { seed: 1, numRuns: 20 });
  });
});
