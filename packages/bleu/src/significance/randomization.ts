import type { Metric } from '../metrics/metric.js';
import type { Statistics } from '../statistics.js';
import { checkPaired, DEFAULT_SEED, pValue, Sampler, type Comparison, type ResamplingOptions } from './resampling.js';

export const DEFAULT_TRIALS = 10_000;

function tossCoins({ weights, random }: Sampler, sentences: number): void {
  for (let i = 0; i < sentences; i++) weights[i] = random.bit();
}

/** Compares each system with the first by approximate randomisation (Riezler and Maxwell, 2005). */
export function pairedRandomization(
  metric: Metric,
  systems: readonly Statistics[],
  { samples = DEFAULT_TRIALS, seed = DEFAULT_SEED }: ResamplingOptions = {},
): Comparison[] {
  checkPaired(systems);
  const sampler = new Sampler(metric, systems, samples, seed);
  const totals = systems.map((system) => system.totals());
  const gaps = systems.map(() => new Float64Array(samples));
  const mixedBaseline = totals[0].slice();
  const mixedSystem = totals[0].slice();
  for (let sample = 0; sample < samples; sample++) {
    // The two systems exchange their translations of the chosen sentences.
    tossCoins(sampler, systems[0].sentences);
    sampler.sum();
    for (let s = 1; s < systems.length; s++) {
      for (let column = 0; column < mixedSystem.length; column++) {
        const change = sampler.totals[s][column] - sampler.totals[0][column];
        mixedBaseline[column] = totals[0][column] + change;
        mixedSystem[column] = totals[s][column] - change;
      }
      gaps[s][sample] = Math.abs(metric.value(mixedSystem) - metric.value(mixedBaseline));
    }
  }
  const scores = totals.map((own) => metric.value(own));
  return scores.map((score, s) =>
    s === 0 ? { score } : { score, pValue: pValue(gaps[s], Math.abs(score - scores[0])) },
  );
}
