import { HonyakuError } from '@honyaku/common';
import type { PairScore } from '@honyaku/corpus';
import { batchesOf } from './batches.js';
import type { Framing } from './families/family.js';
import type { Loaded } from './loaded.js';
import { logitsAt, logSumExp } from './logits.js';

/** The logits of a batch take 4 bytes each, and a vocabulary may have 250,000 tokens. */
const BATCH_LOGITS = 2 ** 26;
const BATCH_TOKENS = 2048;

/** Forced decoding. The target language's token is given, so neither its probability nor its place is counted. */
export async function scorePairs(
  { name, config, family, graphs }: Loaded,
  requests: { source: string; target: string; framing: Framing }[],
): Promise<PairScore[]> {
  const { max_position_embeddings: limit, eos_token_id: eosId } = config;
  const pairs = requests.map(({ source, target, framing }, index) => {
    const input = framing.wrap(family.source.encode(framing.address(source.trim())));
    const ids = family.target.encode(target.trim());
    const fed = [...framing.prompt, ...ids];
    const longest = Math.max(input.length, fed.length);
    if (longest <= limit) return { input, fed, wanted: [...ids, eosId], longest, logProbability: 0 };
    const problem = `Pair ${index + 1} has ${longest} tokens on a side, and ${name} takes ${limit}`;
    throw new HonyakuError('input', `${problem}; score one sentence at a time.`);
  });

  const budget = Math.min(BATCH_TOKENS, BATCH_LOGITS / config.vocab_size);
  for (const batch of batchesOf(pairs, ({ longest }) => longest, budget)) {
    // The candidates for one sentence share its encoding.
    const keys = batch.map(({ input }) => input.join());
    const distinct = [...new Set(keys)];
    const encoded = await graphs.encode(distinct.map((key) => batch[keys.indexOf(key)].input));
    const memory = graphs.gather(
      encoded,
      keys.map((key) => distinct.indexOf(key)),
    );
    const { logits } = await graphs.decode(
      memory,
      batch.map(({ fed }) => fed),
    );
    batch.forEach((pair, row) => {
      const first = pair.fed.length - pair.wanted.length;
      pair.wanted.forEach((token, place) => {
        const own = logitsAt(logits, row, first + place);
        pair.logProbability += own[token] - logSumExp(own);
      });
    });
  }
  return pairs.map(({ logProbability, wanted }) => ({ logProbability, tokens: wanted.length }));
}
