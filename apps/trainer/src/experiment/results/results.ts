import { z } from 'zod';

/** At 95%. */
const interval = z.tuple([z.number(), z.number()]);

const summarySchema = z.object({
  mean: z.number(),
  /** The sample standard deviation over the runs, if there are several. */
  deviation: z.number().optional(),
  interval,
});

/** A row's mean less that of the row that it is tested against. */
const differenceSchema = z.object({
  difference: z.number(),
  interval,
  p: z.number(),
  /** The noise that `interval` and `p` allow for. */
  over: z.enum(['seeds and sentences', 'sentences']),
});

const runSchema = z.object({
  /** An outside system has none. */
  model: z
    .object({
      seed: z.number(),
      folder: z.string(),
      parameters: z.number(),
      steps: z.number(),
      seconds: z.number(),
      cpuSeconds: z.number().optional(),
    })
    .optional(),
  /** A reranked row has `explanations`: JSON lines with each sentence's candidates and their scores. */
  translations: z.object({ file: z.string(), explanations: z.string().optional(), seconds: z.number().optional() }),
  scores: z.record(z.string(), z.number()),
  /** How often its translations have `<unk>`, if they ever do. */
  unknownWords: z.number().optional(),
});

const rowSchema = z.object({
  name: z.string(),
  /** Set if it saw the references of earlier sentences, or made its `choice` by the reference. No real system can. */
  oracle: z.union([z.boolean(), z.literal('choice')]).optional(),
  against: z.string().optional(),
  /** By the metric's name. */
  scores: z.record(z.string(), summarySchema.extend({ change: differenceSchema.optional() })),
  runs: z.array(runSchema).min(1),
});

const testSchema = z.object({
  name: z.string(),
  languages: z.string().optional(),
  sentences: z.int().min(1),
  /** JSON lines: each sentence's request and references. */
  file: z.string(),
  /** By the metric's name, in the order of the columns. */
  signatures: z.record(z.string(), z.string()),
  rows: z.array(rowSchema),
});

/** An experiment's `results.json`, from which every table is made. Its paths start from that file's folder. */
export const resultsSchema = z.object({
  formatVersion: z.literal(1),
  title: z.string(),
  description: z.string().optional(),
  /** Of the experiment's file, less its title, description and folders. */
  settingsHash: z.string(),
  /** Where the models were trained. */
  machines: z.array(z.string()),
  tests: z.array(testSchema),
});

export type Results = z.output<typeof resultsSchema>;
export type TestResults = z.output<typeof testSchema>;
export type RowResults = z.output<typeof rowSchema>;
export type RunResults = z.output<typeof runSchema>;
export type Summary = z.output<typeof summarySchema>;
export type Difference = z.output<typeof differenceSchema>;
