import { z } from 'zod';

const weight = z.number().min(0).max(1000);

export const distanceSchema = z
  .strictObject({
    method: z.literal('distance'),
    /** How a source token's embedding is joined with that of its distance. */
    embedding: z.enum(['affine', 'sum', 'none']).default('affine'),
    /** Whether the distance also gets a sinusoidal encoding, beside that of the position. */
    positions: z.boolean().default(true),
    /** Where the encoder's distances come from in training. Translation always has the parser's. */
    sourceTrees: z.enum(['parser', 'alignments']).default('parser'),
    /** Of the three losses on the target's distances. */
    classWeight: weight.default(0.1),
    squaredWeight: weight.default(0.01),
    rankWeight: weight.default(0.1),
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
