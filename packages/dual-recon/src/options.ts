import { z } from 'zod';

const fields = z.strictObject({
  /** One stack for each language serves as its encoder and its decoder, and both directions are trained. */
  dual: z.boolean().default(true),
  /** What regenerates the input from the decoder's states: the input language's own stack, or a further one. */
  reconstruction: z.enum(['none', 'separate', 'shared']).optional(),
  /** Of the reconstruction losses, and of reconstruction in rescoring. */
  weight: z.number().positive().optional(),
  /** The share of the run after which reconstruction starts. */
  from: z.number().min(0).lt(1, 'it is a share of the run, and not a step; give a number from 0 to below 1').optional(),
});

export const dualSchema = fields
  .superRefine((options, context) => {
    for (const key of ['weight', 'from'] as const) {
      if (options.reconstruction !== 'none' || options[key] === undefined) continue;
      context.addIssue({
        code: 'custom',
        path: [key],
        message: '"reconstruction: none" has no use for it; leave it out',
      });
    }
  })
  // The study's settings: it added reconstruction after 150,000 of 250,000 steps.
  .transform(({ dual, reconstruction = dual ? 'shared' : 'separate', weight = 1, from = 0.6 }) => ({
    dual,
    reconstruction,
    weight,
    from,
  }));

export type DualOptions = z.input<typeof dualSchema>;
export type DualSettings = z.output<typeof dualSchema>;
