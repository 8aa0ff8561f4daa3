import type { TrainingData } from '@honyaku/core-transformer';
import { commonLanguages, corpusSchema, mixCorpora, readCorpus, rebaseCorpus } from '@honyaku/corpus';
import { z } from 'zod';
import { isTree } from './from-flags.js';

export { corpusSchema, filesOf, readCorpus, rebaseCorpus, type Corpus } from '@honyaku/corpus';

const corpora = z.preprocess(
  (given) => (Array.isArray(given) ? (given as unknown[]) : [given ?? {}]),
  z.array(corpusSchema).min(1),
);

/** The `data` section: one training corpus or a list of them, and perhaps a dev set. */
export const dataSchema = z.preprocess(
  (given) => given ?? {},
  z.strictObject({ train: corpora, dev: corpusSchema.optional() }),
);

export type DataConfig = z.output<typeof dataSchema>;

/** Makes the relative paths of a `data` section, checked or not, start from `folder`. */
export function rebaseData<Given>(data: Given, folder: string): Given {
  if (!isTree(data)) return data;
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, rebaseCorpus(value, folder)])) as Given;
}

/** `languages`, such as `ja-en`, finds the two sides in files that name theirs. */
export async function openData(data: DataConfig, languages?: string): Promise<TrainingData> {
  languages ??= await commonLanguages([...data.train, ...(data.dev ? [data.dev] : [])]);
  // The small files first, so that a mistake in them shows at once.
  const dev = data.dev && (await readCorpus(data.dev, languages));
  return { train: await mixCorpora(data.train, languages), dev };
}
