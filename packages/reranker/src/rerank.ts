import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { check } from './check.js';
import { choose, METHODS, weightingSchema, type Method } from './choose.js';
import { scoringFields, type ForcedDecoding } from './forced-decoding.js';
import { checkFeatures, measure } from './measure.js';
import type { CandidateList, Choice, Weighting } from './types.js';

export interface RerankOptions extends ForcedDecoding {
  /** A method, or weights such as `tune` gives. The default is `mean` with a scorer, and else `chrf`. */
  by?: Method | Weighting;
  /** In place of the weights' own. */
  margin?: number;
  signal?: AbortSignal;
  /** Gets the choices in order, a group at a time, so that a later failure does not lose them. */
  onChoices?: (choices: Choice[]) => unknown;
}

/** About how many candidates are scored at once. */
const GROUP_CANDIDATES = 2048;

const optionsSchema = z.strictObject({
  scorer: z.custom<object>((value) => typeof value === 'object' && value !== null, 'give an object').optional(),
  ...scoringFields,
  by: z.unknown().optional(),
  margin: weightingSchema.shape.margin,
  signal: z.instanceof(AbortSignal).optional(),
  onChoices: z.function().optional(),
});

/** Checks the options, and gives the weights and margin that they come to. */
export function weightingOf(options: RerankOptions): Weighting {
  check(optionsSchema, options, 'The options');
  const { by = options.scorer ? 'mean' : 'chrf', margin } = options;
  const methods = z.enum(Object.keys(METHODS) as Method[]);
  const own =
    typeof by === 'string' ? { weights: METHODS[check(methods, by, 'by')] } : check(weightingSchema, by, 'by');
  return { ...own, ...(margin !== undefined && { margin }) };
}

export const namesIn = ({ weights }: Weighting) => Object.keys(weights).filter((name) => weights[name] !== 0);

function* groupsOf(lists: readonly CandidateList[]): Generator<CandidateList[]> {
  for (let start = 0, end = 0; start < lists.length; start = end) {
    for (let size = 0; end < lists.length && size < GROUP_CANDIDATES; end++) size += lists[end].candidates.length;
    yield lists.slice(start, end);
  }
}

/** Picks a translation from each list. */
export async function rerank(lists: readonly CandidateList[], options: RerankOptions = {}): Promise<Choice[]> {
  const weighting = weightingOf(options);
  const names = namesIn(weighting);
  checkFeatures(names, lists, options);
  const groups: Choice[][] = [];
  for (const group of groupsOf(lists)) {
    // Without a turn of the event loop, work that never waits could not be cancelled.
    await setImmediate();
    options.signal?.throwIfAborted();
    const choices = (await measure(group, options, names)).map((list) => choose(list, weighting));
    await options.onChoices?.(choices);
    groups.push(choices);
  }
  return groups.flat();
}
