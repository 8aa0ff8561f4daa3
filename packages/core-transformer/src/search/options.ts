import { z } from 'zod';
import { MAX_POSITIONS } from '../model/shape.js';

const MAX_ROWS = 256;
const DEFAULT_BEAM = 5;
const rows = z.int().min(1).max(MAX_ROWS);
const length = z
  .int()
  .min(1)
  .max(MAX_POSITIONS - 1);

export const searchSchema = z
  .strictObject({
    beam: rows.optional(),
    /** How many translations to return for each request. The beam widens to hold them, unless it is given. */
    nbest: rows.default(1),
    /** The power of the length that divides a translation's log-probability. */
    lengthPenalty: z.number().min(0).max(5).default(1),
    /** The fewest tokens in the translation of one sentence. */
    minLength: length.default(1),
    /** The most. The default follows from each sentence's length. */
    maxLength: length.optional(),
    /** Multiply by the weights in 8-bit integers, on the CPU. It changes some translations. */
    int8: z.boolean().default(false),
    /** A folder with a shortlist, which gives each sentence a part of the vocabulary. It changes some translations. */
    shortlist: z.string().min(1).optional(),
    /** Draw translations at random in place of beam search. */
    sampling: z
      .strictObject({
        temperature: z.number().positive().default(1),
        topK: z.int().min(1).max(1000).optional(),
        seed: z.int().default(1),
      })
      .optional(),
    /** Rank the finished translations again, by a model that can. The weight is by default the model's own. */
    rescoring: z.strictObject({ weight: z.number().positive().optional() }).optional(),
  })
  .refine(({ rescoring, sampling, beam, nbest }) => !rescoring || (sampling ? nbest : beam) !== 1, {
    path: ['rescoring'],
    error: 'it has only one translation to choose from; widen the beam, or draw more samples',
  })
  .refine(({ beam, sampling }) => !(beam && sampling), {
    path: ['beam'],
    error: 'sampling has no beam; use one of the two',
  })
  .refine(({ beam, nbest }) => nbest <= (beam ?? nbest), {
    path: ['nbest'],
    error: 'it is more than the beam; widen the beam',
  })
  .refine(({ minLength, maxLength }) => minLength <= (maxLength ?? minLength), {
    path: ['minLength'],
    error: 'it is more than the greatest length; lower it',
  })
  .transform(({ beam, ...rest }) => ({
    ...rest,
    rows: rest.sampling ? rest.nbest : (beam ?? Math.max(DEFAULT_BEAM, rest.nbest)),
  }));

export type SearchOptions = z.input<typeof searchSchema>;
export type SearchSettings = z.output<typeof searchSchema>;
