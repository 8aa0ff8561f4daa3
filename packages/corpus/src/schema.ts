import { HonyakuError } from '@honyaku/common';
import { z } from 'zod';

const path = z.string().min(1);
const column = z.union([z.string().min(1), z.int().min(1)], 'give a name, or a number from 1 up');
const scalar = z.union([z.string(), z.number(), z.boolean()]);
const orOff = (limit: z.ZodNumber) => z.union([limit, z.literal(false)], 'give a number, or false').optional();

function isEncoding(label: string): boolean {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}

const locationFields = {
  source: path.optional().describe('A file with a sentence on each line'),
  target: path.optional().describe('A file with their translations'),
  documents: path.optional().describe("A file with each line's document id"),
  file: path.optional().describe('One file of pairs, in place of those three'),
  format: z
    .enum(['tsv', 'csv', 'jsonl', 'json', 'xml'])
    .optional()
    .describe('Of `file`. Default: by its ending, and otherwise `tsv`'),
  columns: z
    .record(z.string(), column)
    .optional()
    .describe('The name, or number from 1, of `source`, `target` and `document`. Any other key names a field'),
  separator: z.string().min(1).optional().describe("Between a table's columns"),
  header: z
    .boolean()
    .optional()
    .describe("Whether a table's first row is a header. Needed only for headings that are not recognised"),
  reference: z.string().min(1).optional().describe("The translator to take from WMT's XML. Default: the first"),
  encoding: z
    .string()
    .refine(isEncoding, 'unknown encoding; try shift_jis, euc-jp, utf-16le or utf-16be')
    .optional()
    .describe(
      'Any that `TextDecoder` knows, such as `shift_jis`, `euc-jp` or `utf-16le`. It is never guessed. Default: UTF-8',
    ),
  languages: z
    .string()
    .regex(/^\w+-\w+$/, 'write two codes, as in ja-en or ja-en_GB')
    .optional()
    .describe("As in `ja-en_GB`. Default: the run's, which when fine-tuning default to the model's"),
};

function checkFiles(given: Partial<Record<keyof typeof locationFields, unknown>>, context: z.RefinementCtx): void {
  const fault = (key: string, message: string) => context.addIssue({ code: 'custom', path: [key], message });
  if (given.file !== undefined) {
    const extra = (['source', 'target', 'documents'] as const).find((key) => given[key] !== undefined);
    if (extra) fault(extra, 'it is for parallel files, and this corpus is one file; choose its columns with "columns"');
  } else if (given.source === undefined)
    fault('source', 'it is missing; give two parallel files, or one file of pairs');
  else if (given.target === undefined) fault('target', 'it is missing');
}

const locationSchema = z.strictObject(locationFields).superRefine(checkFiles);

const range = z.strictObject({ min: z.number().optional(), max: z.number().optional() });

const filterSchema = z.strictObject({
  standard: z
    .boolean()
    .optional()
    .describe('Apply the [standard limits](data.md#filters). `false` for one of those below switches it off'),
  fields: z
    .record(z.string(), z.union([scalar, z.array(scalar), range], 'give values, or min and max'))
    .optional()
    .describe('For each field, a value, a list of values or `{ min, max }`'),
  minLength: orOff(z.int().min(1)).describe('The fewest characters on a side'),
  maxLength: orOff(z.int().min(1)).describe('The most characters on a side'),
  maxRatio: orOff(z.number().min(1)).describe('The most that the longer side may be, over the shorter'),
  dropIdentical: z.boolean().optional().describe('Drop a pair whose sides are the same'),
  minScript: orOff(z.number().min(0).max(1)).describe(
    "The least share of a side's letters that is in its language's script",
  ),
  exclude: z.array(locationSchema).optional().describe('Drop a pair if either side is in one of these corpora'),
  dropDuplicates: z.boolean().optional().describe('Drop an exact copy of an earlier pair'),
});

const isSize = (size: number) => size > 0 && (size < 1 || (size > 1 && Number.isInteger(size)));

/** One corpus: where it lies, how to read it, and which of its pairs to take how often. */
export const corpusSchema = z
  .strictObject({
    ...locationFields,
    name: z.string().min(1).optional().describe('Every record gets it as the field `corpus`'),
    fields: z.record(z.string(), scalar).optional().describe('Constants that every record gets as fields'),
    tags: z
      .record(z.string(), scalar)
      .optional()
      .describe('A value for each facet, for [tags](tagger.md). Records keep them in `fields.tags`'),
    parses: z
      .strictObject({
        source: path.optional().describe('Records keep its words in `fields.sourceTree`'),
        target: path.optional().describe('Records keep its words in `fields.targetTree`'),
      })
      .optional()
      .describe('CoNLL-U files, for [syntax](syntax.md#how-parses-are-read)'),
    filter: filterSchema.optional().describe('Drops pairs with an empty side, and those that break the rules below'),
    sample: z
      .number()
      .refine(isSize, 'give a share below 1, or a number of pairs from 2 up')
      .optional()
      .describe(
        'At most this many pairs, or a share below 1. Documents are taken whole, but for the one that fills the sample. With one seed, a smaller sample lies within a larger',
      ),
    weight: z
      .number()
      .positive()
      .max(1000)
      .optional()
      .describe(
        'How often the corpus comes in each epoch. At 2.5, a fixed half of it comes three times. Not for dev sets. Default: 1',
      ),
    seed: z
      .int()
      .optional()
      .describe("Chooses the sample, and the part for a fractional weight. Default: 1, whatever the run's seed"),
  })
  .superRefine(checkFiles);

export type Corpus = z.infer<typeof corpusSchema>;
/** The part of a corpus that says where it lies and how to read it. */
export type CorpusLocation = z.infer<typeof locationSchema>;
export type Filter = z.infer<typeof filterSchema>;

/** For callers with no types to guide them. `languages` serves a corpus that names none of its own. */
export function parseCorpus(given: Corpus, languages?: string): Corpus {
  const { data, error } = corpusSchema.safeParse({ ...given, languages: given.languages ?? languages });
  if (data) return data;
  const [{ path, message }] = error.issues;
  throw new HonyakuError('option', `${['corpus', ...path].join('.')}: ${message}.`);
}
