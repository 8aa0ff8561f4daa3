import { HonyakuError } from '@honyaku/common';
import { WAYS, type Weighting } from '@honyaku/reranker';
import { z } from 'zod';
import { languagesOf, openScorers, scorerNames, waysIn } from './scorers.js';
import { choosingFields, scorerFields, translatorSchema } from './settings.js';
import type { Shelf } from './shelf.js';

/** The keys that `rerank` and `translate --rerank` share. */
export const sharedFields = {
  scorers: z.strictObject(scorerFields).prefault({}),
  translator: translatorSchema.prefault({}),
  explain: z.string().min(1).optional(),
  ...choosingFields,
};

type Shared = z.output<z.ZodObject<typeof sharedFields>>;

interface Purpose {
  by: Weighting;
  languages?: string;
  /** Tuning uses every scorer that there is. */
  tunesWeights?: boolean;
  /** Whether the candidates come with this score. */
  carries?: (way: string) => boolean;
}

/** Opens the scorers that the weights need, and refuses any that they would ignore. */
export async function openScoring(shelf: Shelf, { scorers, translator, lengthPenalty }: Shared, purpose: Purpose) {
  const ways = purpose.tunesWeights ? WAYS : waysIn(purpose.by);
  const names = await scorerNames(shelf, scorers, translator.model);
  const lacking = waysIn(purpose.by).find((way) => !names[way] && !purpose.carries?.(way));
  if (lacking)
    throw new HonyakuError(
      'option',
      `The method needs ${lacking} scores; give --${lacking} or --scorer, or rerank by chrf.`,
    );
  // A tuned weight of 0 is no mistake of the user's.
  const isUsed = (way: string) => purpose.tunesWeights || way in purpose.by.weights;
  const isIdle = (name: string) => (name === 'forward' || name === 'backward' ? !isUsed(name) : !WAYS.some(isUsed));
  const idle = [...Object.keys(scorers), ...(lengthPenalty === undefined ? [] : ['score-length-penalty'])].find(isIdle);
  if (idle) throw new HonyakuError('option', `The method makes no use of --${idle}; leave it out, or rerank by mean.`);
  if (lengthPenalty !== undefined && !WAYS.some((way) => isUsed(way) && names[way]))
    throw new HonyakuError(
      'option',
      '--score-length-penalty cannot change saved scores; leave it out, or give a scorer.',
    );
  const languages = purpose.languages ?? (await languagesOf(shelf, scorers, translator.model));
  const scorer = await openScorers(shelf, scorers, { ways, languages, translating: translator.model });
  return { scorer, languages, lengthPenalty };
}
