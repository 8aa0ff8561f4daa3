import { z } from 'zod';
import { WAYS } from './forced-decoding.js';
import type { Candidate, CandidateList, Choice, Features, Weighting } from './types.js';

export const METHODS = {
  /** Koretaka et al. (2023). */
  mean: { forward: 0.5, backward: 0.5 },
  chrf: { chrf: 1 },
  bleu: { bleu: 1 },
} satisfies Record<string, Features>;

export type Method = keyof typeof METHODS;

export const weightingSchema = z.strictObject({
  weights: z.record(z.string(), z.number()).refine((weights) => Object.keys(weights).length > 0, 'name a feature'),
  margin: z.number().min(0).optional(),
});

export function totalOf({ features = {} }: Candidate, weights: Features): number {
  let total = 0;
  for (const name in weights) if (Object.hasOwn(features, name)) total += weights[name] * features[name];
  return total;
}

/** The first of the greatest. */
export const placeOfBest = (values: readonly number[]) =>
  values.reduce((best, value, place) => (value > values[best] ? place : best), 0);

export function choiceOf(list: CandidateList, totals: number[], chosen: number, reason: Choice['reason']): Choice {
  const { source, candidates, ...rest } = list;
  // The first keys set the order in which a reader meets them, and the last replace those of an earlier choice.
  const own = { source, text: candidates[chosen].text, chosen, reason };
  return { ...own, ...rest, ...own, candidates: candidates.map((one, i) => ({ ...one, total: totals[i] })) };
}

/** Picks from a list that `measure` has made. */
export function choose(list: CandidateList, { weights, margin = 0 }: Weighting): Choice {
  if (list.unscored && WAYS.some((way) => weights[way])) return choiceOf(list, [], 0, 'unscored');
  const totals = list.candidates.map((candidate) => totalOf(candidate, weights));
  const best = placeOfBest(totals);
  const isKept = best > 0 && totals[best] - totals[0] <= margin;
  return isKept ? choiceOf(list, totals, 0, 'margin') : choiceOf(list, totals, best, 'best');
}
