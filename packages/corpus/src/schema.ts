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
  source: path.optional(),
  target: path.optional(),
  documents: path.optional(),
  file: path.optional(),
  format: z.enum(['tsv', 'csv', 'jsonl', 'json', 'xml']).optional(),
  columns: z.record(z.string(), column).optional(),
  separator: z.string().min(1).optional(),
  header: z.boolean().optional(),
  reference: z.string().min(1).optional(),
  encoding: z.string().refine(isEncoding, 'unknown encoding; try shift_jis, euc-jp, utf-16le or utf-16be').optional(),
  languages: z
    .string()
    .regex(/^\w+-\w+$/, 'write two codes, as in ja-en or ja-en_GB')
    .optional(),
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
  standard: z.boolean().optional(),
  fields: z.record(z.string(), z.union([scalar, z.array(scalar), range], 'give values, or min and max')).optional(),
  minLength: orOff(z.int().min(1)),
  maxLength: orOff(z.int().min(1)),
  maxRatio: orOff(z.number().min(1)),
  dropIdentical: z.boolean().optional(),
  minScript: orOff(z.number().min(0).max(1)),
  exclude: z.array(locationSchema).optional(),
  dropDuplicates: z.boolean().optional(),
});

const isSize = (size: number) => size > 0 && (size < 1 || (size > 1 && Number.isInteger(size)));

/** One corpus: where it lies, how to read it, and which of its pairs to take how often. */
export const corpusSchema = z
  .strictObject({
    ...locationFields,
    name: z.string().min(1).optional(),
    fields: z.record(z.string(), scalar).optional(),
    /** A value for each facet. Records keep them in `fields.tags`, which a model without tags never reads. */
    tags: z.record(z.string(), scalar).optional(),
    /** CoNLL-U files. Records keep their words in `fields.sourceTree` and `fields.targetTree`. */
    parses: z.strictObject({ source: path.optional(), target: path.optional() }).optional(),
    filter: filterSchema.optional(),
    sample: z.number().refine(isSize, 'give a share below 1, or a number of pairs from 2 up').optional(),
    weight: z.number().positive().max(1000).optional(),
    seed: z.int().optional(),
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
