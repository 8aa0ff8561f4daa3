import { z } from 'zod';

/** The defaults are the best setting of Sekizawa et al.: words only, two passes, chosen by the language model. */
export const rewritingSchema = z.strictObject({
  /** Whether phrases may be replaced and may replace, besides single words. */
  phrases: z.boolean().default(false),
  /** A replacement may be rare itself, and is then replaced in the next pass. */
  passes: z.union([z.int().min(1), z.literal('unlimited')], 'give a number from 1 up, or "unlimited"').default(2),
  /** 1 chooses by the paraphrase's probability, 0 by the bigram model, and between them mixes the two. */
  paraphraseWeight: z.number().min(0).max(1).default(0),
  /** Sekizawa et al. left the bigrams inside a phrase unscored. */
  innerBigrams: z.boolean().default(true),
});

export type RewritingOptions = z.input<typeof rewritingSchema>;
export type RewritingSettings = z.output<typeof rewritingSchema>;
