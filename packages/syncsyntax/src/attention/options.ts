import { z } from 'zod';

const weight = z.number().min(0);
const layer = z.int().min(1);

const heads = {
  layer: layer
    .optional()
    .describe('The layer whose first head parses, counting from 1. Default: just past the middle: 2 of 3, 4 of 6'),
  sourceWeight: weight.default(0.5).describe("Of the source's dependency loss"),
  targetWeight: weight.default(0.5).describe("Of the target's dependency loss"),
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
  synchronyWeight: z
    .number()
    .positive('give a number above 0, or use "method: dependency"')
    .default(0.5)
    .describe('Of the synchronous loss'),
  crossLayer: layer
    .optional()
    .describe("The decoder layer whose cross-attention carries the source's arcs over. Default: the last but one"),
  normalise: z
    .enum(['softmax', 'sum', 'none'])
    .default('softmax')
    .describe('What is done to each row of the carried arcs'),
});

export type SynchronousSettings = z.output<typeof synchronousSchema>;
export type AttentionSettings = z.output<typeof dependencySchema> | SynchronousSettings;
