import { TOKENIZER_NAMES } from '@honyaku/bleu';
import { searchSchema, trainingSchema } from '@honyaku/core-transformer';
import { z } from 'zod';
import { corpusSchema, dataSchema } from '../../config/data-config.js';
import { executionFields } from '../../config/execution.js';
import { rerankSchema, rowTranslatorSchema } from './rerank.js';

export const MAX_ROWS = 1000;
const MAX_SEEDS = 100;
export const METRICS = ['bleu', 'chrf', 'ter', 'ribes'] as const;

const path = z.string().min(1);
const paths = z.preprocess((given) => (typeof given === 'string' ? [given] : given), z.array(path).min(1));
const name = z
  .union([z.string(), z.number()], 'give a name')
  .transform((given) => String(given).trim())
  .pipe(z.string().regex(/^\P{Cc}{1,200}$/u, 'a name is one line of 1 to 200 characters'));
const distinct = <Item extends z.ZodType>(item: Item) =>
  z
    .array(item)
    .min(1)
    .refine((items) => new Set(items).size === items.length, 'it lists a value twice; drop one');

const { out, ...trainingFields } = trainingSchema.shape;

/** What the file sets for every row, and any variant may change. */
export const settingsFields = {
  data: dataSchema.optional(),
  seeds: distinct(z.int()).max(MAX_SEEDS).default([1]),
  ...trainingFields,
  decoding: searchSchema.optional(),
  translator: rowTranslatorSchema.optional(),
  rerank: rerankSchema.optional(),
  ...executionFields,
};

const scoringFields = { tokenize: z.enum(TOKENIZER_NAMES).optional(), lowercase: z.boolean().optional() };

/** What a test set has besides the keys of a corpus. */
export const testFields = {
  references: paths.default([]),
  /** A corpus of the same kind, on which reranking is tuned. */
  dev: corpusSchema.optional(),
  languages: trainingFields.languages,
  ...scoringFields,
};

export const fileSchema = z.strictObject({
  title: name.optional(),
  description: z.string().optional(),
  out: out.optional(),
  store: path.optional(),
  tests: z
    .record(name, z.looseObject(testFields), 'name each test set, as in "news: { source: a.ja, target: a.en }"')
    .refine((tests) => Object.keys(tests).length > 0, 'name at least one test set'),
  scoring: z.strictObject({ metrics: distinct(z.enum(METRICS)).default([...METRICS]), ...scoringFields }).prefault({}),
  variants: z
    .array(z.looseObject({}), 'write a list, in which each variant starts with "- name:"')
    .min(1)
    .default([{ name: 'baseline' }]),
  ...settingsFields,
});

/** What a variant has besides settings. */
export const variantFields = {
  name,
  like: name.optional(),
  branch: z
    .preprocess(
      (given) => (typeof given === 'object' ? given : { from: given }),
      z.strictObject({ from: name, step: z.int().min(1).optional() }),
    )
    .optional(),
  grid: z.record(z.string(), z.array(z.unknown()).min(1)).optional(),
  outputs: z.record(name, paths, 'give a file for each test set, as in "news: system.en"').optional(),
  tests: distinct(name).optional(),
  oracle: z.boolean().optional(),
  against: name.nullable().optional(),
};

export const variantSchema = z.looseObject(variantFields);
/** A variant's keys, laid over the settings that it starts from. */
export const rowSchema = z.strictObject({ ...variantFields, ...settingsFields });

export type ExperimentFile = z.output<typeof fileSchema>;
export type Variant = z.output<typeof variantSchema>;
export type Settings = z.output<z.ZodObject<typeof settingsFields>>;
