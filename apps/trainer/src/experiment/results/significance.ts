// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- the library has no types of its own
/// <reference path="./jstat.d.ts" />
import { pairedRandomization, type Metric, type Statistics } from '@honyaku/bleu';
import jStat from 'jstat';
import type { Difference, Summary } from './results.js';

/** A row's runs on one test set, under one metric. */
export interface Sample {
  runs: Statistics[];
  scores: number[];
  /** For each sentence, the mean of the runs' scores without it. */
  leftOut: number[];
  /** Whether another seed would have given another score. An outside system's one file is taken as it is. */
  seeded: boolean;
}

/** One source of noise in a mean: its variance, and the degrees of freedom with which that is known. */
interface Noise {
  variance: number;
  freedom: number;
}

export function sampleOf(metric: Metric, runs: Statistics[], trained: boolean): Sample {
  const totals = runs.map((run) => run.totals());
  const without = (run: number, row: Float64Array) => metric.value(totals[run].map((sum, i) => sum - row[i]));
  const leftOut = Array.from({ length: runs[0].sentences }, (_, sentence) =>
    jStat.mean(runs.map((statistics, run) => without(run, statistics.row(sentence)))),
  );
  return { runs, scores: totals.map((sums) => metric.value(sums)), leftOut, seeded: trained || runs.length > 1 };
}

/** The jackknife, which suits a score that is no mean over sentences. */
function sentenceNoise(leftOut: number[]): Noise {
  const freedom = leftOut.length - 1;
  return { variance: (jStat.variance(leftOut, true) * freedom ** 2) / leftOut.length, freedom };
}

/** `unmeasured` counts the rows of one seed, which are taken to vary as much as this one. */
function seedNoise(scores: number[], unmeasured = 0): Noise[] {
  if (scores.length < 2) return [];
  return [{ variance: jStat.variance(scores, true) * (1 / scores.length + unmeasured), freedom: scores.length - 1 }];
}

/** Student's t over the sum of the noises, with Satterthwaite's degrees of freedom. */
function estimate(value: number, noises: Noise[]): { interval: [number, number]; p: number } {
  const variance = noises.reduce((sum, noise) => sum + noise.variance, 0);
  if (variance === 0) return { interval: [value, value], p: value === 0 ? 1 : 0 };
  const freedom = 1 / noises.reduce((sum, noise) => sum + (noise.variance / variance) ** 2 / noise.freedom, 0);
  const error = Math.sqrt(variance);
  const margin = jStat.studentt.inv(0.975, freedom) * error;
  const p = Math.min(1, 2 * jStat.studentt.cdf(-Math.abs(value) / error, freedom));
  return { interval: [value - margin, value + margin], p };
}

export function summarize({ scores, leftOut }: Sample): Summary {
  const mean = jStat.mean(scores);
  const deviation = scores.length > 1 ? Math.sqrt(jStat.variance(scores, true)) : undefined;
  return { mean, deviation, interval: estimate(mean, [sentenceNoise(leftOut), ...seedNoise(scores)]).interval };
}

const minus = (a: number[], b: number[]) => a.map((value, index) => value - b[index]);

export interface Rival {
  sample: Sample;
  /** Whether its runs and the baseline's, in order, are the same models or branches of the same ones. */
  paired: boolean;
}

function differenceOf({ sample: own, paired }: Rival, other: Sample): Difference {
  const difference = jStat.mean(own.scores) - jStat.mean(other.scores);
  const unmeasured = [own, other].filter(({ seeded, scores }) => seeded && scores.length === 1).length;
  const seeds = paired
    ? seedNoise(minus(own.scores, other.scores))
    : [own, other].flatMap(({ scores }) => seedNoise(scores, unmeasured));
  const noises = [sentenceNoise(minus(own.leftOut, other.leftOut)), ...seeds];
  return { difference, ...estimate(difference, noises), over: seeds.length > 0 ? 'seeds and sentences' : 'sentences' };
}

/** How each rival differs from the baseline. */
export function compare(metric: Metric, baseline: Sample, rivals: Rival[]): Difference[] {
  const differences = rivals.map((rival) => differenceOf(rival, baseline));
  const single = [...rivals.keys()].filter((index) => differences[index].over === 'sentences');
  if (single.length === 0) return differences;
  // Single outputs get the test that papers use, as `honyaku score --paired-ar` gives it. One call shares its draws.
  const outputs = [baseline, ...single.map((index) => rivals[index].sample)].map(({ runs }) => runs[0]);
  const [, ...tests] = pairedRandomization(metric, outputs);
  single.forEach((index, place) => (differences[index].p = tests[place].pValue!));
  return differences;
}
