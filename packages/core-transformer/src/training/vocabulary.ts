import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { learnBpe, parseTokenizer } from '@honyaku/subword';
import { cacheKeyOf, type TrainingSet } from '../data/training-set.js';
import type { Side } from '../model/architecture.js';
import type { Tokenizers } from '../model/plugin.js';
import type { StepCache } from '../storage/step-cache.js';

/** Part of the cache key. Raise it when the same corpus would give another vocabulary. */
const METHOD = 1;
const FILE = 'tokenizer.json';

export async function learnTokenizers(
  set: TrainingSet,
  size: number,
  shared: boolean,
  cache: StepCache,
): Promise<Tokenizers> {
  const learn = async (...sides: Side[]) => {
    const folder = await cache.step('vocabulary', { method: METHOD, ...cacheKeyOf(set), sides, size }, (folder) => {
      const texts = sides.flatMap((side) => set.sample.map((record) => record[side].trim()));
      return writeFile(join(folder, FILE), learnBpe(texts, { size }).serialize());
    });
    return parseTokenizer(await readFile(join(folder, FILE), 'utf8'));
  };
  if (!shared) return { source: await learn('source'), target: await learn('target') };
  const tokenizer = await learn('source', 'target');
  return { source: tokenizer, target: tokenizer };
}
