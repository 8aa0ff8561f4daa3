import { MAX_PARAPHRASES, METHODS, weightingSchema, type Method } from '@honyaku/reranker';
import { z } from 'zod';
import { isTree } from '../../config/from-flags.js';
import { rebase } from '../../config/rebase.js';
import { paraphraserSchema } from '../../paraphrasers.js';
import { choosingFields, scorerFields, translatorSchema } from '../../reranking/settings.js';
import { isOnHub } from '../../reranking/shelf.js';

/** The store is its cache. */
export const rowTranslatorSchema = translatorSchema.omit({ cache: true });

const methods = [...(Object.keys(METHODS) as Method[]), 'oracle'] as const;

export const rerankSchema = z
  .strictObject({
    paraphrasers: z
      .array(paraphraserSchema)
      .default([])
      .describe("What rewords the source. `decoding.nbest` adds a beam's or samples' candidates"),
    paraphrases: z
      .int()
      .min(1)
      .max(MAX_PARAPHRASES)
      .optional()
      .describe('From each generator. At least 20 are made, so that rows share them and their scores. Default: 10'),
    by: z
      .union(
        [z.enum(methods), weightingSchema.shape.weights],
        `give ${methods.join(', ')}, or a weight for each feature`,
      )
      .default('mean')
      .describe('A [method](reranking.md#methods), `oracle`, or a weight for each feature'),
    tune: z
      .enum(['weights', 'margin'])
      .optional()
      .describe("On each test set's `dev`. Tuning the weights tunes the margin too"),
    ...scorerFields,
    ...choosingFields,
  })
  .superRefine(({ paraphrasers, paraphrases, by, tune, margin }, context) => {
    const fault = (key: string, message: string) => context.addIssue({ code: 'custom', path: [key], message });
    if (paraphrases && paraphrasers.length === 0)
      fault('paraphrasers', 'it is missing, so nothing can make the paraphrases');
    if (by === 'oracle' && tune) fault('tune', 'the oracle has no weights; leave it out');
    if (margin !== undefined && (tune || by === 'oracle'))
      fault('margin', 'tuning and the oracle take none; leave it out');
  });

export type RerankSettings = z.output<typeof rerankSchema>;

const FILES = ['vectors', 'names'];
/** Each is a folder, or a name on the hub. */
const MODELS = ['model', 'forward', 'backward', 'scorer'];

/** A copy of some settings, with each name of a file or a model changed. */
export function mapNames<Value>(value: Value, change: (name: string, isModel: boolean) => string): Value {
  if (Array.isArray(value)) return value.map((item: unknown) => mapNames(item, change)) as Value;
  if (!isTree(value)) return value;
  const entries = Object.entries(value).map(([key, inner]) => {
    const isName = typeof inner === 'string' && [...FILES, ...MODELS].includes(key);
    return [key, isName ? change(inner, MODELS.includes(key)) : mapNames(inner, change)];
  });
  return Object.fromEntries(entries) as Value;
}

export function rebaseModels<Value>(settings: Value, folder: string): Value {
  return mapNames(settings, (name, isModel) => (isModel && isOnHub(name, folder) ? name : rebase(name, folder)));
}
