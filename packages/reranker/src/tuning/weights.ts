import type { Metric } from '@honyaku/bleu';
import { Random } from '@honyaku/common';
import { placeOfBest } from '../choose.js';
import { dot, lineSearch, stretchesOf, sumOf, type Example } from './line-search.js';

const RESAMPLES = 16;
const MAX_PASSES = 5;

function normalised(weights: number[]): number[] {
  const size = weights.reduce((sum, weight) => sum + Math.abs(weight), 0) || 1;
  return weights.map((weight) => weight / size);
}

function scoreOf(metric: Metric, examples: readonly Example[], weights: number[]): number {
  const picked = ({ features, statistics }: Example) =>
    statistics[placeOfBest(features.map((own) => dot(own, weights)))];
  return metric.value(sumOf(examples.map(picked)));
}

/** How far each feature strays from the plain translation's, which is all that a choice can depend on. */
function spreadsOf(examples: readonly Example[]): number[] {
  const squares = examples.flatMap(({ features }) =>
    features.map((own) => own.map((value, f) => (value - features[0][f]) ** 2)),
  );
  return sumOf(squares).map((sum) => Math.sqrt(sum / squares.length));
}

function ascend(metric: Metric, examples: Example[], start: number[], free: number[], random: Random): number[] {
  let [weights, score] = [start, scoreOf(metric, examples, start)];
  for (let pass = 0, before = -Infinity; pass < MAX_PASSES && score > before; pass++) {
    before = score;
    for (const feature of random.shuffle([...free])) {
      const direction = start.map((_, f) => Number(f === feature));
      const found = lineSearch(metric, examples, weights, direction);
      if (found.score <= score) continue;
      [weights, score] = [normalised(weights.map((weight, f) => weight + found.step * direction[f])), found.score];
    }
  }
  return weights;
}

/**
 * Minimum error rate training, one feature at a time. A single run fits the noise of a small dev set, so the result is
 * the mean of runs on resamples of it. It is `start` if that does as well on the whole set.
 */
export function tuneWeights(metric: Metric, examples: readonly Example[], start: number[], seed: number): number[] {
  const spreads = spreadsOf(examples);
  const free = spreads.flatMap((spread, f) => (spread > 0 ? f : []));
  const scale = (values: number[]) => values.map((value, f) => (spreads[f] > 0 ? value / spreads[f] : 0));
  const scaled = examples.map(({ features, statistics }) => ({ features: features.map(scale), statistics }));
  const first = normalised(start.map((weight, f) => weight * spreads[f]));
  const runs = Array.from({ length: RESAMPLES }, (_, run) => {
    const random = new Random(seed, 'tuning', run);
    return ascend(
      metric,
      scaled.map(() => random.pick(scaled)),
      first,
      free,
      random,
    );
  });
  const tuned = normalised(scale(sumOf(runs)));
  return scoreOf(metric, examples, tuned) > scoreOf(metric, examples, start) ? tuned : start;
}

/** The margin with the best corpus score, which is never below that of the plain translations. The least wins a tie. */
export function tuneMargin(metric: Metric, examples: readonly Example[], weights: number[]): number {
  const changes = examples.map(({ features, statistics }) => {
    const totals = features.map((own) => dot(own, weights));
    const best = placeOfBest(totals);
    return { at: totals[best] - totals[0], from: statistics[best], to: statistics[0] };
  });
  const reranked = changes.map(({ from }) => from);
  const stretches = stretchesOf(
    metric,
    reranked,
    changes.filter(({ at }) => at > 0),
  );
  const { start, end } = stretches[placeOfBest(stretches.map(({ score }) => score))];
  return start === -Infinity ? 0 : end === Infinity ? 2 * start : (start + end) / 2;
}
