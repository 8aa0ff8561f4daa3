import { z } from 'zod';

/** The defaults are the best setting of Sekizawa et al.: words only, two passes, chosen by the language model. */
export const rewritingSchema = z.strictObject({
  phrases: z.boolean().default(false).describe('Also replace, and replace with, several words'),
  passes: z
    .union([z.int().min(1), z.literal('unlimited')], 'give a number from 1 up, or "unlimited"')
    .default(2)
    .describe('How often a word may be replaced. A replacement may be rare itself'),
  paraphraseWeight: z
    .number()
    .min(0)
    .max(1)
    .default(0)
    .describe(
      "0 chooses by a bigram model of the targets, 1 by the table's probability; between them the logs are mixed",
    ),
  innerBigrams: z
    .boolean()
    .default(true)
    .describe('`false` leaves the bigrams inside a phrase unscored, as Sekizawa et al. did. It has no flag'),
});

export type RewritingOptions = z.input<typeof rewritingSchema>;
export type RewritingSettings = z.output<typeof rewritingSchema>;
