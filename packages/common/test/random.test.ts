import { describe, expect, it } from 'vitest';
import { deriveSeed, Random } from '@honyaku/common';

const draw = <T>(count: number, next: () => T) => Array.from({ length: count }, next);
const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;

/** Every one of `kinds` outcomes occurs, each within four standard deviations of its share. */
function expectUniform(outcomes: unknown[], kinds: number) {
  const counts = new Map<unknown, number>();
  for (const outcome of outcomes) counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
  expect(counts.size).toBe(kinds);
  const share = outcomes.length / kinds;
  for (const count of counts.values()) expect(Math.abs(count - share)).toBeLessThan(4 * Math.sqrt(share));
}

describe('deriveSeed', () => {
  it('depends on each part, its order and its edges', () => {
    const parts = [[1, 23], [12, 3], [23, 1], [123], [1, 23, ''], ['shuffle', 1], ['shuffle', 2]];
    expect(new Set(parts.map((seed) => deriveSeed(...seed))).size).toBe(parts.length);
  });
});

describe('Random', () => {
  it('repeats for the same seed only', () => {
    const numbers = (seed: number) => {
      const random = new Random('test', seed);
      return draw(20, () => random.uint32());
    };
    expect(numbers(1)).toEqual(numbers(1));
    expect(numbers(1).filter((value) => numbers(2).includes(value))).toEqual([]);
  });

  it('is uniform from its first draw, over neighbouring seeds', () => {
    let seed = 0;
    expectUniform(
      draw(10_000, () => new Random(seed++).below(10)),
      10,
    );
  });

  it('picks independently', () => {
    const random = new Random(1);
    expectUniform(
      draw(16_000, () => random.pick('abcd') + random.pick('abcd')),
      16,
    );
  });

  it('shuffles into every order equally often', () => {
    const random = new Random(1);
    expectUniform(
      draw(24_000, () => random.shuffle(Int32Array.of(1, 2, 3, 4)).join()),
      24,
    );
  });

  it('draws from the standard normal distribution', () => {
    const random = new Random(1);
    const values = draw(100_000, () => random.normal());
    expect(mean(values)).toBeCloseTo(0, 1);
    expect(mean(values.map((value) => value ** 2))).toBeCloseTo(1, 1);
    expect(mean(values.map((value) => Number(Math.abs(value) < 1)))).toBeCloseTo(0.6827, 2);
  });
});
