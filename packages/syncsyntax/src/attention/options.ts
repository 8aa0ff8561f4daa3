import { z } from 'zod';

const weight = z.number().min(0);
const layer = z.int().min(1);

const heads = {
  /** The layer whose first head parses, counting from 1. By default, the one just past the middle of each stack. */
  layer: layer.optional(),
  /** Of each language's dependency loss. */
  sourceWeight: weight.default(0.5),
  targetWeight: weight.default(0.5),
};

export const dependencySchema = z
  .strictObject({ method: z.literal('dependency'), ...heads })
  .refine(({ sourceWeight, targetWeight }) => sourceWeight + targetWeight > 0, {
    path: ['targetWeight'],
    error: 'with a sourceWeight of 0 too, no head learns to parse; raise one of them',
  });

export const synchronousSchema = z.strictObject({
  method: z.literal('synchronous').default('synchronous'),
  ...heads,
  synchronyWeight: z.number().positive('give a number above 0, or use "method: dependency"').default(0.5),
  /** The decoder layer whose cross-attention carries the source's arcs over. By default, the last but one. */
  crossLayer: layer.optional(),
  /** How the carried arcs of each target token are made to sum to 1. */
  normalise: z.enum(['softmax', 'sum', 'none']).default('softmax'),
});

export type SynchronousSettings = z.output<typeof synchronousSchema>;
export type AttentionSettings = z.output<typeof dependencySchema> | SynchronousSettings;
