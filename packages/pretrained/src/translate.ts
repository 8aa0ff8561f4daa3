import { HonyakuError } from '@honyaku/common';
import { assembleLine, BeamSearch, search, splitLine } from '@honyaku/core-transformer';
import type { Translation } from '@honyaku/corpus';
import { batchesOf } from './batches.js';
import { CachedDecoder } from './cached-decoder.js';
import type { Framing } from './families/family.js';
import type { Loaded } from './loaded.js';
import type { SearchSettings } from './options.js';

/** These models learned from single sentences, and tend to drop the rest of a line that has more. */
const SENTENCES = { usual: 100, longest: 256, sentences: 1 };

/** Beam rows times source tokens. Each costs about 200 kB of keys and values in a model of 12 layers of width 1,024. */
const BATCH_TOKENS = 2048;

export async function translateLines(
  { name, config, family, graphs }: Loaded,
  requests: { source: string; framing: Framing }[],
  settings: SearchSettings,
): Promise<Translation[]> {
  const { vocabulary } = family;
  const { rows, lengthPenalty } = settings;
  const lines = requests.map(({ source, framing }) => {
    const { parts, cutInside } = splitLine(source.trim() && framing.address(source.trim()), family.source, SENTENCES);
    const room = config.max_position_embeddings - framing.prompt.length;
    const sentences = parts.map(({ ids }) => ({
      input: framing.wrap(ids),
      prompt: framing.prompt,
      strategy: new BeamSearch(rows, vocabulary.eosId, lengthPenalty),
      maxLength: Math.min(settings.maxLength ?? 3 * ids.length + 10, room),
    }));
    return { sentences, cutInside };
  });

  const all = lines.flatMap(({ sentences }) => sentences);
  for (const batch of batchesOf(all, ({ input }) => rows * input.length, BATCH_TOKENS)) {
    const memory = await graphs.encode(batch.map(({ input }) => input));
    const prompts = batch.map(({ prompt }) => prompt);
    await search(new CachedDecoder(graphs, memory, prompts), vocabulary, rows, batch);
    if (batch.some(({ strategy }) => strategy.finished.length === 0))
      throw new HonyakuError('model', `${name} gives no finite probabilities; try another dtype.`);
  }

  return lines.map(({ sentences, cutInside }) => {
    const paths = sentences.map(({ strategy }) => strategy.finished);
    const reachedLimit = sentences.some(({ maxLength }, part) => paths[part][0].ids.length >= maxLength);
    return assembleLine({ paths, cutInside, reachedLimit }, family.target, settings);
  });
}
