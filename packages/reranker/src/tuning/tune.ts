import type { Metric } from '@honyaku/bleu';
import { HonyakuError } from '@honyaku/common';
import { WAYS } from '../forced-decoding.js';
import { checkFeatures, featureNames, measure } from '../measure.js';
import { bleuFor, checkReferences, statisticsOf, type References } from '../references.js';
import { namesIn, weightingOf, type RerankOptions } from '../rerank.js';
import type { CandidateList, Weighting } from '../types.js';
import { tuneMargin, tuneWeights } from './weights.js';

export interface TuneOptions extends Pick<RerankOptions, 'scorer' | 'languages' | 'lengthPenalty' | 'by'> {
  /** Keeps the weights of `by`, which are otherwise only the start. */
  marginOnly?: boolean;
  /** What to maximise over the corpus. The default is BLEU. */
  metric?: Metric;
  seed?: number;
}

const MAX_FEATURES = 100;

/** Finds the weights, and then the margin, that do best on a dev set. The result serves as `by`. */
export async function tune(
  lists: readonly CandidateList[],
  references: References,
  options: TuneOptions = {},
): Promise<Weighting> {
  checkReferences(references, lists.length);
  const { marginOnly, metric: wanted, seed = 1, ...reranking } = options;
  const metric = wanted ?? bleuFor(references, {}, options.languages);
  if (metric.name === 'TER')
    throw new HonyakuError('option', 'Tuning raises its metric, and TER should fall; use another.');
  const start = weightingOf(reranking);
  const names = marginOnly ? namesIn(start) : featureNames(lists, reranking);
  checkFeatures([...namesIn(start), ...names], lists, reranking);
  if (names.length > MAX_FEATURES) {
    throw new HonyakuError('input', `The candidates have ${names.length} features; give at most ${MAX_FEATURES}.`);
  }
  const measured = (await measure(lists, reranking, names)).map((list) =>
    list.unscored && WAYS.some((way) => names.includes(way))
      ? { ...list, candidates: list.candidates.slice(0, 1) }
      : list,
  );
  const examples = statisticsOf(measured, references, metric).map((statistics, i) => ({
    statistics,
    features: measured[i].candidates.map(({ features }) => names.map((name) => features?.[name] ?? 0)),
  }));
  const given = names.map((name) => start.weights[name] ?? 0);
  const weights = marginOnly ? given : tuneWeights(metric, examples, given, seed);
  return {
    weights: Object.fromEntries(names.map((name, f) => [name, weights[f]])),
    margin: tuneMargin(metric, examples, weights),
  };
}
