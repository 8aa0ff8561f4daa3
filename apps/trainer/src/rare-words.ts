import { rewritingSchema, RareWordRewriter, readTable } from '@honyaku/paraphrase';
import type { Lexicon, TableEntry, Texts } from '@honyaku/paraphrase';
import { z } from 'zod';
import { protectionFields, readProtection } from './config/protection.js';

/** `data.rareWords`, and the flags of `honyaku rare-words`. */
export const rareWordsSchema = z.strictObject({
  /** PPDB or plain pairs. Without it, a table is made from the parallel corpus. */
  table: z.string().min(1).optional(),
  /** How many of the commonest words are not rare. */
  keep: z.int().min(1).optional(),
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
