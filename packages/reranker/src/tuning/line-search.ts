import type { Metric } from '@honyaku/bleu';

/** One sentence of a dev set. */
export interface Example {
  features: number[][]; // [candidate, feature]
  statistics: number[][]; // [candidate, the metric's column]
}

/** From `at` on, a sentence's statistics are `to` in place of `from`. */
export interface Change {
  at: number;
  from: number[];
  to: number[];
}

export function dot(a: readonly number[], b: readonly number[]): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

export function sumOf(rows: readonly number[][]): number[] {
  const totals = rows[0].map(() => 0);
  for (const row of rows) row.forEach((value, column) => (totals[column] += value));
  return totals;
}

/** The stretches of a line on which the corpus's score is constant. `first` has each sentence's statistics before any change. */
export function stretchesOf(metric: Metric, first: number[][], changes: Change[]) {
  const totals = sumOf(first);
  const stretches = [{ start: -Infinity, end: Infinity, score: metric.value(totals) }];
  changes.sort((a, b) => a.at - b.at);
  changes.forEach(({ at, from, to }, i) => {
    for (let column = 0; column < totals.length; column++) totals[column] += to[column] - from[column];
    if (changes[i + 1]?.at === at) return;
    stretches.at(-1)!.end = at;
    stretches.push({ start: at, end: Infinity, score: metric.value(totals) });
  });
  return stretches;
}

/** The candidates that are best somewhere on the line, in order, each with where it takes over. */
function upperEnvelope({ features, statistics }: Example, weights: number[], direction: number[]) {
  const lines = features.map((own, i) => ({
    height: dot(own, weights),
    slope: dot(own, direction),
    start: -Infinity,
    statistics: statistics[i],
  }));
  const envelope: typeof lines = [];
  for (const line of lines.sort((a, b) => a.slope - b.slope || b.height - a.height)) {
    if (line.slope === envelope.at(-1)?.slope) continue;
    for (let last; (last = envelope.at(-1)); envelope.pop()) {
      line.start = (last.height - line.height) / (line.slope - last.slope);
      if (line.start > last.start) break;
    }
    envelope.push(line);
  }
  return envelope;
}

/** A stretch narrower than this is an accident of rounding. */
const NARROWEST = 1e-9;
/** How far to go past the last change, with weights whose sizes sum to 1. */
const BEYOND = 0.1;

/** The step along `direction` that gives the best corpus score, found exactly (Och, 2003). The shortest wins a tie. */
export function lineSearch(metric: Metric, examples: readonly Example[], weights: number[], direction: number[]) {
  const envelopes = examples.map((example) => upperEnvelope(example, weights, direction));
  const changes = envelopes.flatMap((lines) =>
    lines.slice(1).map(({ start, statistics }, i) => ({ at: start, from: lines[i].statistics, to: statistics })),
  );
  let best = { step: 0, score: -Infinity };
  for (const { start, end, score } of stretchesOf(
    metric,
    envelopes.map(([line]) => line.statistics),
    changes,
  )) {
    if (end - start < NARROWEST) continue;
    const inside = start === -Infinity ? end - BEYOND : end === Infinity ? start + BEYOND : (start + end) / 2;
    const step = start < 0 && end > 0 ? 0 : inside;
    if (score > best.score || (score === best.score && Math.abs(step) < Math.abs(best.step))) best = { step, score };
  }
  return best;
}
