import { z } from 'zod';

const fields = z.strictObject({
  dual: z
    .boolean()
    .default(true)
    .describe('Train both directions, with one stack for each language as its encoder and its decoder'),
  reconstruction: z
    .enum(['none', 'separate', 'shared'])
    .optional()
    .describe(
      "`shared` reconstructs with the input language's own stack, and `separate` with a further one for each direction. Default: `shared`, or `separate` without `dual`",
    ),
  weight: z.number().positive().optional().describe('Of reconstruction, in the loss and in rescoring. Default: 1'),
  from: z
    .number()
    .min(0)
    .lt(1, 'it is a share of the run, and not a step; give a number from 0 to below 1')
    .optional()
    .describe('The share of the run after which reconstruction starts. Until then it is not computed. Default: 0.6'),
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
