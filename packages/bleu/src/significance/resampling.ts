import { HonyakuError } from '@honyaku/common';
import { checkRange, type Metric } from '../metrics/metric.js';
import type { Statistics } from '../statistics.js';
import { NumpyRandom } from './numpy-random.js';

export const DEFAULT_SEED = 12345;
const MAX_SAMPLES = 1_000_000;

export interface ResamplingOptions {
  /** 1,000 by default for a bootstrap, and 10,000 for approximate randomisation. */
  samples?: number;
  /** 12345 by default. The same seed draws the same samples as in sacreBLEU. */
  seed?: number;
}

export interface Comparison {
  score: number;
  /** The chance of a difference from the baseline at least this large, were the two alike. The baseline has none. */
  pValue?: number;
}

export function checkSampling(samples: number, seed: number): void {
  checkRange('The number of samples', samples, 1, MAX_SAMPLES);
  checkRange('The seed', seed, 0, Number.MAX_SAFE_INTEGER);
}

export function checkPaired(systems: readonly Statistics[]): void {
  if (systems.length < 2)
    throw new HonyakuError('input', 'A paired test needs a baseline and at least one other system.');
}

/** Scores that differ by less are equal but for rounding. */
const TIE = 1e-10;

/**
 * A sample that ties with the observed difference counts against significance. sacreBLEU leaves ties out, and so
 * finds a system significantly different from itself.
 */
export function pValue(sampled: Float64Array, observed: number): number {
  const asLarge = sampled.reduce((count, difference) => count + Number(difference >= observed - TIE), 0);
  return (asLarge + 1) / (sampled.length + 1);
}

/** All the systems' statistics side by side, so that one pass over a sample's sentences totals them all. */
export class Sampler {
  readonly random: NumpyRandom;
  /** How many times each sentence is in the sample. */
  readonly weights: Int32Array;
  /** Each system's totals over the sample, once `sum` has run. */
  readonly totals: Float64Array[];
  private readonly sums: Float64Array;
  private readonly table: Float64Array;
  private readonly chosen: Int32Array;

  constructor(metric: Metric, systems: readonly Statistics[], samples: number, seed: number) {
    checkSampling(samples, seed);
    const { sentences } = systems[0];
    const width = metric.columns.length;
    if (systems.some((system) => system.sentences !== sentences || system.width !== width)) {
      throw new HonyakuError(
        'input',
        `The statistics differ in shape; make them all with ${metric.name} on one test set.`,
      );
    }
    this.random = new NumpyRandom(seed);
    this.sums = new Float64Array(systems.length * width);
    this.totals = systems.map((_, s) => this.sums.subarray(s * width, (s + 1) * width));
    // One more sentence, of weight 0, pads the last group of four.
    this.weights = new Int32Array(sentences + 1);
    this.chosen = new Int32Array(sentences + 4);
    this.table = new Float64Array((sentences + 1) * this.sums.length);
    systems.forEach((system, s) => {
      for (let i = 0; i < sentences; i++) this.table.set(system.row(i), i * this.sums.length + s * width);
    });
  }

  /** Takes four sentences at a time, which quarters the reads and writes of the sums. */
  sum(): void {
    const { weights, chosen, table, sums } = this;
    const padding = weights.length - 1;
    let count = 0;
    for (let i = 0; i < padding; i++) {
      chosen[count] = i;
      count += -weights[i] >>> 31;
    }
    chosen.fill(padding, count, count + 4);
    sums.fill(0);
    for (let k = 0; k < count; k += 4)
      addFour(sums, table, weights, chosen[k], chosen[k + 1], chosen[k + 2], chosen[k + 3]);
  }
}

function addFour(
  sums: Float64Array,
  table: Float64Array,
  weights: Int32Array,
  a: number,
  b: number,
  c: number,
  d: number,
) {
  const width = sums.length;
  const weightA = weights[a], weightB = weights[b], weightC = weights[c], weightD = weights[d]; // prettier-ignore
  const rowA = a * width, rowB = b * width, rowC = c * width, rowD = d * width; // prettier-ignore
  for (let i = 0; i < width; i++) {
    sums[i] +=
      weightA * table[rowA + i] + weightB * table[rowB + i] + weightC * table[rowC + i] + weightD * table[rowD + i];
  }
}
