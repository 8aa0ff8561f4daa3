import type { Metric } from '../metrics/metric.js';
import type { Statistics } from '../statistics.js';
import { checkPaired, DEFAULT_SEED, pValue, Sampler, type Comparison, type ResamplingOptions } from './resampling.js';

export const DEFAULT_RESAMPLES = 1000;

export interface Interval {
  /** The mean score of the resamples. */
  mean: number;
  /** The bounds of the middle 95% of them. */
  low: number;
  high: number;
  /** Half the distance between the bounds: the figure after "±". */
  margin: number;
}

const meanOf = (values: Float64Array) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Each system's scores on the same resamples of the test set. */
function resampledScores(metric: Metric, systems: readonly Statistics[], options: ResamplingOptions): Float64Array[] {
  const { samples = DEFAULT_RESAMPLES, seed = DEFAULT_SEED } = options;
  const sampler = new Sampler(metric, systems, samples, seed);
  const scores = systems.map(() => new Float64Array(samples));
  for (let sample = 0; sample < samples; sample++) {
    drawWithReplacement(sampler, systems[0].sentences);
    sampler.sum();
    for (let s = 0; s < systems.length; s++) scores[s][sample] = metric.value(sampler.totals[s]);
  }
  return scores;
}

function drawWithReplacement({ weights, random }: Sampler, sentences: number): void {
  weights.fill(0);
  for (let i = 0; i < sentences; i++) weights[random.below(sentences)]++;
}

function intervalOf(scores: Float64Array): Interval {
  const sorted = scores.toSorted();
  const tail = Math.floor(sorted.length / 40);
  const [low, high] = [sorted[tail], sorted[sorted.length - 1 - tail]];
  return { mean: meanOf(scores), low, high, margin: (high - low) / 2 };
}

/** A 95% confidence interval for one system's score. */
export function confidenceInterval(metric: Metric, system: Statistics, options: ResamplingOptions = {}): Interval {
  return intervalOf(resampledScores(metric, [system], options)[0]);
}

/** Compares each system with the first by paired bootstrap resampling (Koehn, 2004). */
export function pairedBootstrap(
  metric: Metric,
  systems: readonly Statistics[],
  options: ResamplingOptions = {},
): (Comparison & Interval)[] {
  checkPaired(systems);
  const scores = systems.map((system) => metric.value(system.totals()));
  const resampled = resampledScores(metric, systems, options);
  return resampled.map((own, s) => {
    const result = { score: scores[s], ...intervalOf(own) };
    if (s === 0) return result;
    const gaps = own.map((score, sample) => Math.abs(score - resampled[0][sample]));
    const meanGap = meanOf(gaps);
    const centred = gaps.map((gap) => gap - meanGap);
    return { ...result, pValue: pValue(centred, Math.abs(scores[s] - scores[0])) };
  });
}
