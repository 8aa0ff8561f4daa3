import { z } from 'zod';
import { shapeSchema } from './shape.js';

export const FORMAT_VERSION = 1;

export const languagesSchema = z
  .string()
  .regex(/^[a-z]{2,3}(_\w+)?-[a-z]{2,3}(_\w+)?$/i, 'give the source and target language codes, such as ja-en');

/** These become parts of paths, so they hold nothing that could lead out of the model folder. */
const fileName = z.string().regex(/^\w[\w.-]*$/, 'a name may hold only letters, digits, "_", "-" and "."');

const lengths = z.strictObject({
  /** The length in tokens that 99% of the training sentences keep within. */
  usual: z.int().min(1),
  longest: z.int().min(1),
  /** The number of sentences that 99% of the training lines keep within. */
  sentences: z.int().min(1),
});

const MAX_TECHNIQUES = 64;
const MAX_FILES = 1024;

const technique = z.strictObject({
  name: fileName,
  package: z.string().optional(),
  options: z.unknown(),
  files: z.array(fileName).max(MAX_FILES),
});

/** A model folder's `config.json`. */
export const configSchema = z.strictObject({
  formatVersion: z.literal(FORMAT_VERSION),
  languages: languagesSchema.optional(),
  shape: shapeSchema,
  sharedVocabulary: z.boolean(),
  /** Whether the target is cut into pieces in its own way, as it may be even in a shared vocabulary. */
  targetTokenizer: z.boolean().default(false),
  lengths: z.strictObject({ source: lengths, target: lengths }),
  techniques: z.array(technique).max(MAX_TECHNIQUES),
});

export type ModelConfig = z.output<typeof configSchema>;
export type Lengths = z.output<typeof lengths>;
