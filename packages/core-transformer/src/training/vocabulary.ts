import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { learnBpe, parseTokenizer, Preparation } from '@honyaku/subword';
import { cacheKeyOf } from '../data/training-set.js';
import type { Side } from '../model/architecture.js';
import { mecab } from '../model/mecab.js';
import type { NetworkParts } from '../model/network.js';
import type { Job } from './job.js';

/** Part of the cache key. Raise it when the same corpus would give another vocabulary. */
const METHOD = 3;

/** Learns one vocabulary from the given sides, and gives the `tokenizer.json` of each. Each has its own preparation. */
async function learn({ set, cache, settings }: Job, size: number, sides: Side[]): Promise<string[]> {
  const { sample } = set;
  const preparations = sides.map((side) => new Preparation(settings.preparation[side], mecab));
  const inputs = { method: METHOD, ...cacheKeyOf(set), sides, size, steps: preparations.map(({ steps }) => steps) };
  const folder = await cache.step('vocabulary', inputs, async (folder) => {
    const texts = sides.flatMap((side, i) => sample.map((record) => preparations[i].rewrite(record[side].trim())));
    const boundaries = (text: string, index: number) =>
      preparations[Math.floor(index / sample.length)].boundaries(text);
    const tokenizer = learnBpe(texts, { size, boundaries });
    for (const [i, side] of sides.entries())
      await writeFile(join(folder, `${side}.json`), tokenizer.withPreparation(preparations[i]).serialize());
  });
  return Promise.all(sides.map((side) => readFile(join(folder, `${side}.json`), 'utf8')));
}

export async function learnTokenizers(
  job: Job,
  size: number,
): Promise<Pick<NetworkParts, 'tokenizers' | 'sharedVocabulary'>> {
  const { shared = true } = job.settings.vocabulary;
  const [sourceJson, targetJson] = shared
    ? await learn(job, size, ['source', 'target'])
    : [...(await learn(job, size, ['source'])), ...(await learn(job, size, ['target']))];
  const source = parseTokenizer(sourceJson, { mecab });
  const target = targetJson === sourceJson ? source : parseTokenizer(targetJson, { mecab });
  return { tokenizers: { source, target }, sharedVocabulary: shared };
}
