import { TOKENIZER_NAMES } from '@honyaku/bleu';
import { searchSchema, trainingSchema } from '@honyaku/core-transformer';
import { corpusSchema } from '@honyaku/corpus';
import { z } from 'zod';
import { dataSchema } from '../../config/data-config.js';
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
  seeds: distinct(z.int()).max(MAX_SEEDS).default([1]).describe('One model for each'),
  ...trainingFields,
  decoding: searchSchema.optional().describe('How the test sets are translated'),
  translator: rowTranslatorSchema.optional().describe('A model, command or service in place of training'),
  rerank: rerankSchema.optional().describe('Choose among several translations'),
  ...executionFields,
};

const scoringFields = {
  tokenize: z
    .enum(TOKENIZER_NAMES)
    .optional()
    .describe(
      'As in [scoring](scoring.md). Under `ja-mecab`, `zh` and `char`, TER counts the same tokens. Default: by the target language',
    ),
  lowercase: z.boolean().optional().describe('Score without regard to case. Default: `false`'),
};

/** What a test set has besides the keys of a corpus. */
export const testFields = {
  references: paths.default([]).describe('Further files of references, a line for each sentence'),
  dev: corpusSchema.optional().describe('A corpus of the same kind, on which reranking is tuned'),
  languages: trainingFields.languages.describe("The direction that models are asked for. Default: the file's"),
  ...scoringFields,
};

export const fileSchema = z.strictObject({
  title: name.optional().describe("Plain text for the tables. Default: the file's name"),
  description: z.string().optional().describe('Plain text under the title'),
  out: out
    .optional()
    .describe(
      "See [what it leaves](experiments.md#what-it-leaves). Default: `runs/` and the file's name, in the working folder",
    ),
  store: path
    .optional()
    .describe(
      'Holds the models and translations. Experiments that name one store share them. Default: `store` in `out`',
    ),
  tests: z
    .record(name, z.looseObject(testFields), 'name each test set, as in "news: { source: a.ja, target: a.en }"')
    .refine((tests) => Object.keys(tests).length > 0, 'name at least one test set')
    .describe('Test sets by name'),
  scoring: z
    .strictObject({
      metrics: distinct(z.enum(METRICS))
        .default([...METRICS])
        .describe('The first gets the columns of change and p'),
      ...scoringFields,
    })
    .prefault({}),
  variants: z
    .array(z.looseObject({}), 'write a list, in which each variant starts with "- name:"')
    .min(1)
    .default([{ name: 'baseline' }])
    .describe('The rows, in order'),
  ...settingsFields,
});

/** What a variant has besides settings. */
export const variantFields = {
  name: name.describe('Of the row'),
  like: name.optional().describe("Start from the settings and test sets of a row above, and not from the file's"),
  branch: z
    .preprocess(
      (given) => (typeof given === 'object' ? given : { from: given }),
      z.strictObject({
        from: name.describe("That row's name"),
        step: z.int().min(1).optional().describe('The update to go on from. Default: its finished model'),
      }),
    )
    .optional()
    .describe('[Go on from](experiments.md#branches) a row above. Its name alone will do'),
  grid: z
    .record(z.string(), z.array(z.unknown()).min(1))
    .optional()
    .describe('Lists of values under dotted keys. Each combination is a row, named as in `regularised (dropout=0.1)`'),
  outputs: z
    .record(name, paths, 'give a file for each test set, as in "news: system.en"')
    .optional()
    .describe(
      "For each test set, a file of an outside system's translations, or a list with a file for each of its runs",
    ),
  tests: distinct(name).optional().describe('The test sets that the row is run on. Default: all'),
  oracle: z
    .boolean()
    .optional()
    .describe(
      "Gives a [context model](context.md) the references of each sentence's predecessors, in place of its own translations. Every table marks the row `(oracle)`. `like` does not pass it on",
    ),
  against: name
    .nullable()
    .optional()
    .describe(
      'The row that it is tested against. If it names another grid, each row is tested against the one with the same values. Default: the first row on each test set',
    ),
};

export const variantSchema = z.looseObject(variantFields);
/** A variant's keys, laid over the settings that it starts from. */
export const rowSchema = z.strictObject({ ...variantFields, ...settingsFields });

export type ExperimentFile = z.output<typeof fileSchema>;
export type Variant = z.output<typeof variantSchema>;
export type Settings = z.output<z.ZodObject<typeof settingsFields>>;
