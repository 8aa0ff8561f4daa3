import type { Metric } from '@honyaku/bleu';
import type { Candidate } from './types.js';

/**
 * Minimum Bayes risk: each candidate's mean score, from 0 to 1, with every candidate in turn as the reference. A text
 * counts as often as it was proposed, and is among its own references.
 */
export function expectedUtilities(metric: Metric, candidates: readonly Candidate[]): number[] {
  const compare = metric.among!(candidates.map(({ text }) => text));
  const counts = candidates.map(({ count = 1 }) => count);
  const scale = 100 * counts.reduce((sum, count) => sum + count, 0);
  return candidates.map(
    (_, i) => counts.reduce((sum, count, j) => sum + count * metric.value(compare(i, j)), 0) / scale,
  );
}
