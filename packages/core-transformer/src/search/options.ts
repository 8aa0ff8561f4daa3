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
    beam: rows.optional().describe('The width of the beam. Default: 5, or `nbest` if that is more'),
    nbest: rows.default(1).describe('How many translations to return for each request'),
    lengthPenalty: z
      .number()
      .min(0)
      .max(5)
      .default(1)
      .describe("The power of the length that divides a translation's log-probability"),
    minLength: length.default(1).describe('The fewest tokens in the translation of one sentence'),
    maxLength: length
      .optional()
      .describe("The most tokens in the translation of one sentence. Default: by each sentence's length"),
    int8: z
      .boolean()
      .default(false)
      .describe('Multiply by the weights in 8-bit integers, on the CPU. It changes some translations'),
    shortlist: z
      .string()
      .min(1)
      .optional()
      .describe('A folder with a [shortlist](translating.md#going-faster). It changes some translations'),
    sampling: z
      .strictObject({
        temperature: z.number().positive().default(1).describe('Divides the logits'),
        topK: z.int().min(1).max(1000).optional().describe('Draw among this many likeliest tokens. Default: all'),
        seed: z.int().default(1).describe('The same seed and sentence give the same sample'),
      })
      .optional()
      .describe('Draw translations at random in place of beam search'),
    rescoring: z
      .strictObject({ weight: z.number().positive().optional().describe("Of that score. Default: the model's own") })
      .optional()
      .describe('Rank the finished translations again, by [reconstruction](dual.md#rescoring)'),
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
