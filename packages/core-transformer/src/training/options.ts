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
  maxSteps: count.optional(),
  maxEpochs: count.optional(),
  maxMinutes: z.number().positive().optional(),
  seed: z.int().default(1),
  /** The most tokens on either side of a batch. */
  batchTokens: count.max(2 ** 17).optional(),
  /** How many batches make one step. */
  accumulate: count.max(1024).optional(),
  /** A pair with more tokens than this on either side is left out, and counted in a notice. */
  maxLength: count.max(MAX_POSITIONS - 24).default(256),
  optimizer: z.enum(['muon', 'adamw']).optional(),
  learningRate: z.number().positive().optional(),
  warmupSteps: z.int().min(0).optional(),
  decay: z.enum(['linear', 'inverse-sqrt', 'none']).default('linear'),
  weightDecay: z.number().min(0).default(0.01),
  /** The largest gradient norm that a step may use; 0 for no limit. */
  clip: z.number().min(0).default(1),
  dropout: share.optional(),
  attentionDropout: share.default(0),
  labelSmoothing: share.default(0.1),
  /** Parts whose weights stay as they are, such as `embeddings`, `encoder` or `decoder.0-3`: see freeze.ts. */
  freeze: z.array(z.string()).default([]),
  /** Steps between validations. */
  validateEvery: count.optional(),
  /** Which dev figure chooses the model and counts for patience. */
  selectBy: z.enum(['bleu', 'loss']).default('bleu'),
  /** Stop after this many validations in a row with no gain. */
  patience: count.default(10),
  /** How many of the last validated checkpoints to average. The average is kept if it does better on the dev set. */
  average: count.max(100).default(3),
  checkpointSeconds: z.number().min(0).default(60),
});

export const trainingSchema = z.strictObject({
  out: z.string().min(1),
  /** A model folder to fine-tune. */
  from: z.string().min(1).optional(),
  /** The folder of the step cache, which keeps vocabularies and encoded corpora for later runs. */
  cache: z.string().min(1).optional(),
  languages: languagesSchema.optional(),
  model: z
    .strictObject({ preset: z.enum(presetNames), ...shapeFields })
    .partial()
    .prefault({}),
  vocabulary: z
    .strictObject({
      size: z
        .int()
        .min(300)
        .max(2 ** 18),
      shared: z.boolean(),
      /** With `words`, each side has its own `size` commonest words, and `<unk>` for the rest. */
      unit: z.enum(['subwords', 'words']),
    })
    .partial()
    .prefault({}),
  /** What is done to each side's text before it is cut into pieces. The model keeps it. */
  preparation: z.strictObject({ source: preparation, target: preparation }).partial().prefault({}),
  training: training.prefault({}),
  /** Each plug-in's own options, under its name. */
  techniques: z.record(z.string(), z.unknown()).default({}),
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
