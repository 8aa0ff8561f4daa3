import { PREPARATION_STEPS } from '@honyaku/subword';
import { z } from 'zod';
import { languagesSchema } from '../model/config.js';
import { MAX_POSITIONS, presetNames, shapeFields } from '../model/shape.js';

const count = z.int().min(1);
const share = z.number().min(0).lt(1);

/** Whatever their order here, they apply in that of PREPARATION_STEPS. */
const preparation = z.array(z.enum(PREPARATION_STEPS));

/** What is optional here follows from the corpus and the limits: see defaults.ts. */
const training = z.strictObject({
  maxSteps: count
    .optional()
    .describe(
      'The run ends at the first limit that it reaches. Default: with no limit, 30 epochs, within 1,000 to 100,000 steps',
    ),
  maxEpochs: count.optional().describe('A limit in passes over the data'),
  maxMinutes: z.number().positive().optional().describe('A limit on the clock'),
  seed: z.int().default(1).describe('Of the first weights, the order of the data and dropout'),
  batchTokens: count
    .max(2 ** 17)
    .optional()
    .describe('The most tokens on either side of a batch. Default: 2,048'),
  accumulate: count
    .max(1024)
    .optional()
    .describe(
      'Batches in a step, over all [ranks](scaling.md). Default: 1, or 4 from width 512; then up to a multiple of the ranks',
    ),
  maxLength: count
    .max(MAX_POSITIONS - 24)
    .default(256)
    .describe(
      'A pair with more tokens on either side is left out. Those, and pairs with a blank side, are counted in a notice',
    ),
  optimizer: z
    .enum(['muon', 'adamw'])
    .optional()
    .describe("`muon` is Muon for the layers' matrices and AdamW for the rest. Default: `muon`"),
  learningRate: z
    .number()
    .positive()
    .optional()
    .describe('The peak. Default: 0.012 (AdamW 0.004), less for wider models and longer runs'),
  warmupSteps: z
    .int()
    .min(0)
    .optional()
    .describe('Steps in which the rate rises to its peak. Default: a tenth of the run, at most 4,000'),
  decay: z
    .enum(['linear', 'inverse-sqrt', 'none'])
    .default('linear')
    .describe('Of the rate. `linear` reaches zero at the end of the run'),
  weightDecay: z.number().min(0).default(0.01).describe('How fast weights shrink, as a share of the rate'),
  clip: z.number().min(0).default(1).describe('The largest gradient norm that a step may use; 0 for no limit'),
  dropout: share
    .optional()
    .describe(
      "On the embeddings and each block's output. Default: 0, 0.1, 0.2 or 0.3, from 0, 4, 20 and 50 expected epochs",
    ),
  attentionDropout: share.default(0).describe('On the attention weights'),
  labelSmoothing: share.default(0.1).describe('The share of each target that is spread over the vocabulary'),
  freeze: z
    .array(z.string())
    .default([])
    .describe(
      '[Parts](pretrained.md#freezing) whose weights stay as they are, such as `embeddings`, `encoder` or `decoder.0-3`',
    ),
  validateEvery: count
    .optional()
    .describe(
      'Steps between validations. Default: a tenth of the run, within 100 to 2,000 steps; on the clock, also within a twentieth of the time',
    ),
  selectBy: z
    .enum(['bleu', 'loss'])
    .default('bleu')
    .describe('Which dev figure chooses the model and counts for patience'),
  patience: count.default(10).describe('Stop after this many validations in a row with no gain'),
  average: count
    .max(100)
    .default(3)
    .describe(
      'How many of the last validated checkpoints to average. The average is kept if it does better on the dev set',
    ),
  checkpointSeconds: z.number().min(0).default(60).describe('Between checkpoints. Each validation also saves one'),
});

export const trainingSchema = z.strictObject({
  out: z.string().min(1).describe('The [model folder](model-folder.md)'),
  from: z
    .string()
    .min(1)
    .optional()
    .describe('A model to [fine-tune](pretrained.md#fine-tuning), which changes several defaults'),
  cache: z
    .string()
    .min(1)
    .optional()
    .describe(
      "The folder of the [step cache](training.md#large-corpora). Default: `$HONYAKU_CACHE`, or the user's cache folder",
    ),
  languages: languagesSchema
    .optional()
    .describe("Such as `ja-en`. It names the direction, and helps to choose the scorer's tokeniser"),
  model: z
    .strictObject({
      preset: z
        .enum(presetNames)
        .describe('A [size](training.md#options), which the keys below change. Default: by the corpus and the limits'),
      ...shapeFields,
    })
    .partial()
    .prefault({}),
  vocabulary: z
    .strictObject({
      size: z
        .int()
        .min(300)
        .max(2 ** 18)
        .describe('Pieces, the 256 bytes included. Default: by the corpus'),
      shared: z.boolean().describe('One vocabulary and embedding table for both sides. Default: `true`'),
      unit: z
        .enum(['subwords', 'words'])
        .describe(
          'With `words`, each side has a [word-level vocabulary](rare-words.md#a-word-level-vocabulary). Default: `subwords`',
        ),
    })
    .partial()
    .prefault({}),
  /** What is done to each side's text before it is cut into pieces. The model keeps it. */
  preparation: z
    .strictObject({
      source: preparation.describe(
        '[What is done](preparation.md) to the source before it is cut into pieces. The model keeps it',
      ),
      target: preparation.describe('The same for the target'),
    })
    .partial()
    .prefault({}),
  training: training.prefault({}).describe('Limits, batches, the optimiser and validation'),
  techniques: z.record(z.string(), z.unknown()).default({}).describe("Each plug-in's own options, under its name"),
});

export type TrainingOptions = z.input<typeof trainingSchema>;
export type Settings = z.output<typeof trainingSchema>;

/** The training options with every default settled. A checkpoint stores it, so that a resumed run keeps to it. */
export const planSchema = training.required({
  maxSteps: true,
  batchTokens: true,
  accumulate: true,
  optimizer: true,
  learningRate: true,
  dropout: true,
});

export type Plan = z.output<typeof planSchema>;
