import { HonyakuError, isHonyakuError } from '@honyaku/common';
import type { Metric, ReferenceStream } from './metrics/metric.js';
import { checkHypotheses, checkStreams, presentReferences } from './references.js';

/** One system's statistics under one metric: a row for each sentence, a column for each of `metric.columns`. */
export class Statistics {
  readonly values: Float64Array;

  constructor(
    readonly sentences: number,
    readonly width: number,
  ) {
    this.values = new Float64Array(sentences * width);
  }

  /** A view, not a copy. */
  row(sentence: number): Float64Array {
    return this.values.subarray(sentence * this.width, (sentence + 1) * this.width);
  }

  totals(): Float64Array {
    const { values, width } = this;
    const totals = new Float64Array(width);
    for (let row = 0; row < values.length; row += width) {
      for (let column = 0; column < width; column++) totals[column] += values[row + column];
    }
    return totals;
  }
}

/** The statistics of one sentence. Add them up as they come, and `metric.result` scores a stream of any length. */
export function sentenceStatistics(metric: Metric, hypothesis: string, references: ReferenceStream): number[] {
  checkHypotheses([hypothesis]);
  return metric.against(presentReferences(references))(metric.parse(hypothesis));
}

/** The statistics of several systems on one test set. Each sentence's references are indexed only once. */
export function systemStatistics(
  metric: Metric,
  systems: readonly (readonly string[])[],
  references: readonly ReferenceStream[],
): Statistics[] {
  if (systems.length === 0) throw new HonyakuError('input', 'There are no systems to score; pass at least one.');
  for (const hypotheses of systems) {
    checkHypotheses(hypotheses);
    checkStreams(references, hypotheses.length);
  }
  const sentences = systems[0].length;
  const width = metric.columns.length;
  const tables = systems.map(() => new Statistics(sentences, width));
  let i = 0;
  try {
    for (; i < sentences; i++) {
      const compare = metric.against(presentReferences(references.map((stream) => stream[i])));
      for (let s = 0; s < systems.length; s++) tables[s].values.set(compare(metric.parse(systems[s][i])), i * width);
    }
  } catch (error) {
    throw isHonyakuError(error) ? new HonyakuError(error.code, `Line ${i + 1}: ${error.message}`) : error;
  }
  return tables;
}

export function corpusStatistics(
  metric: Metric,
  hypotheses: readonly string[],
  references: readonly ReferenceStream[],
): Statistics {
  return systemStatistics(metric, [hypotheses], references)[0];
}

/**
 * The score of every hypothesis against every single reference, as `[hypothesis][reference]`, for minimum Bayes risk
 * decoding. Each text is parsed and indexed once, not once a pair.
 */
export function scoreMatrix(
  metric: Metric,
  hypotheses: readonly string[],
  references: readonly string[] = hypotheses,
): number[][] {
  checkHypotheses(hypotheses);
  const present = presentReferences(references);
  const [texts, first] = references === hypotheses ? [present, 0] : [[...hypotheses, ...present], hypotheses.length];
  const compare = metric.among?.(texts);
  if (compare) return hypotheses.map((_, i) => present.map((_, j) => metric.value(compare(i, first + j))));
  const comparisons = present.map((reference) => metric.against([reference]));
  return hypotheses.map((hypothesis) => {
    const parsed = metric.parse(hypothesis);
    return comparisons.map((compare) => metric.value(compare(parsed)));
  });
}
