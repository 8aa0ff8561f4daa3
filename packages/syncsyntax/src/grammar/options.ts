import { z } from 'zod';

const weight = z.number().min(0).max(1000);

export const distanceSchema = z
  .strictObject({
    method: z.literal('distance'),
    embedding: z
      .enum(['affine', 'sum', 'none'])
      .default('affine')
      .describe("How a source token's embedding is joined with its distance's"),
    positions: z
      .boolean()
      .default(true)
      .describe('Adds a sinusoidal encoding of the distance, with base 40, to that of the position'),
    sourceTrees: z
      .enum(['parser', 'alignments'])
      .default('parser')
      .describe(
        "[Which trees the encoder reads](syntax-grammar.md#which-trees-the-encoder-reads) in training. Translation always has the parser's",
      ),
    classWeight: weight.default(0.1).describe("Of the cross-entropy over a target token's 32 possible distances"),
    squaredWeight: weight.default(0.01).describe("Of the squared error of that distribution's mean"),
    rankWeight: weight.default(0.1).describe("Of a hinge on each pair of a sentence's tokens whose distances differ"),
  })
  .superRefine((options, context) => {
    if (readsDistances(options)) return;
    const fault = (key: string, message: string) => context.addIssue({ code: 'custom', path: [key], message });
    if (options.sourceTrees === 'alignments') fault('sourceTrees', 'the encoder reads no distances; leave it out');
    if (options.classWeight + options.squaredWeight + options.rankWeight === 0)
      fault('embedding', 'with no positions and no loss either, nothing uses the distances; switch one of them on');
  });

export function readsDistances({ embedding, positions }: { embedding: string; positions: boolean }): boolean {
  return embedding !== 'none' || positions;
}

export type DistanceSettings = z.output<typeof distanceSchema>;
