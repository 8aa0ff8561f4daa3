import { rewritingSchema, RareWordRewriter, readTable } from '@honyaku/paraphrase';
import type { Lexicon, TableEntry, Texts } from '@honyaku/paraphrase';
import { z } from 'zod';
import { protectionFields, readProtection } from './config/protection.js';

/** `data.rareWords`, and the flags of `honyaku rare-words`. */
export const rareWordsSchema = z.strictObject({
  table: z
    .string()
    .min(1)
    .optional()
    .describe(
      'A [file of paraphrases](rare-words.md#table-files). Default: [made from the corpus](rare-words.md#a-table-from-the-corpus)',
    ),
  keep: z
    .int()
    .min(1)
    .optional()
    .describe(
      "How many of the corpus's commonest words are not rare. Default: a word-level `vocabulary.size`, or else words seen twice, up to 30,000",
    ),
  ...rewritingSchema.shape,
  ...protectionFields,
});

export type RareWordsSettings = z.output<typeof rareWordsSchema>;

export async function learnRewriter(
  targets: Texts,
  lexicon: Lexicon,
  settings: RareWordsSettings,
  pivot: () => Promise<TableEntry[]>,
): Promise<RareWordRewriter> {
  const { table, phrases, passes, paraphraseWeight, innerBigrams } = settings;
  const options = { phrases, passes, paraphraseWeight, innerBigrams, protect: await readProtection(settings) };
  return RareWordRewriter.learn(targets, lexicon, table === undefined ? await pivot() : readTable(table), options);
}
