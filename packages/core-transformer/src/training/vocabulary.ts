import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { learnBpe, parseTokenizer, Preparation } from '@honyaku/subword';
import { cacheKeyOf, type TrainingSet } from '../data/training-set.js';
import type { Side } from '../model/architecture.js';
import { mecab } from '../model/mecab.js';
import type { NetworkParts } from '../model/network.js';
import type { Job } from './job.js';
import { learnWords } from './word-vocabulary.js';

/** Part of the cache key. Raise it when the same corpus would give another vocabulary. */
const METHOD = 3;

function learnPieces({ sample }: TrainingSet, sides: Side[], preparations: Preparation[], size: number) {
  const texts = sides.flatMap((side, i) => sample.map((record) => preparations[i].rewrite(record[side].trim())));
  const boundaries = (text: string, index: number) => preparations[Math.floor(index / sample.length)].boundaries(text);
  const tokenizer = learnBpe(texts, { size, boundaries });
  return preparations.map((preparation) => tokenizer.withPreparation(preparation));
}

/** Learns one vocabulary from the given sides, and gives the `tokenizer.json` of each. Each has its own preparation. */
async function learn({ set, cache, settings }: Job, size: number, sides: Side[]): Promise<string[]> {
  const { vocabulary } = settings;
  const words = vocabulary.unit === 'words' ? { size: vocabulary.size } : undefined;
  const preparations = sides.map((side) => new Preparation(settings.preparation[side], mecab));
  const steps = preparations.map(({ steps }) => steps);
  const inputs = { method: METHOD, ...cacheKeyOf(set), sides, size, steps, words };
  const folder = await cache.step('vocabulary', inputs, async (folder) => {
    const tokenizers = words
      ? await learnWords(set, sides, preparations, words.size)
      : learnPieces(set, sides, preparations, size);
    for (const [i, side] of sides.entries()) await writeFile(join(folder, `${side}.json`), tokenizers[i].serialize());
  });
  return Promise.all(sides.map((side) => readFile(join(folder, `${side}.json`), 'utf8')));
}

export async function learnTokenizers(
  job: Job,
  size: number,
): Promise<Pick<NetworkParts, 'tokenizers' | 'sharedVocabulary'>> {
  const { unit, shared = unit !== 'words' } = job.settings.vocabulary;
  const [sourceJson, targetJson] = shared
    ? await learn(job, size, ['source', 'target'])
    : [...(await learn(job, size, ['source'])), ...(await learn(job, size, ['target']))];
  const source = parseTokenizer(sourceJson, { mecab });
  const target = targetJson === sourceJson ? source : parseTokenizer(targetJson, { mecab });
  return { tokenizers: { source, target }, sharedVocabulary: shared };
}
