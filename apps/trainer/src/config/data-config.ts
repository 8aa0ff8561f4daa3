import type { TrainingData } from '@honyaku/core-transformer';
import { commonLanguages, corpusSchema, mixCorpora, readCorpus, rebaseCorpus, type Corpus } from '@honyaku/corpus';
import { z } from 'zod';
import {
  backTranslationSchema,
  denoiseSchema,
  openBackTranslation,
  type BackTranslation,
} from './back-translation-config.js';
import { isTree } from './from-flags.js';
import { rebase } from './rebase.js';

const oneOrMore = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((given) => (Array.isArray(given) ? (given as unknown[]) : [given ?? {}]), z.array(item).min(1));

/** The `data` section: one training corpus or a list of them, and perhaps a dev set and text to back-translate. */
export const dataSchema = z.preprocess(
  (given) => given ?? {},
  z
    .strictObject({
      train: oneOrMore(corpusSchema).describe('One corpus, or a list of them to [mix](data.md#mixing-corpora)'),
      dev: corpusSchema.optional().describe('The pairs that validation uses. Default: some are held out of `train`'),
      backTranslate: oneOrMore(backTranslationSchema)
        .optional()
        .describe('Text in the target language, or a list of such, for which a reverse model writes sources'),
      denoise: denoiseSchema
        .optional()
        .describe(
          'Train a [denoiser](paraphrase.md#rewording-whole-sentences), from back-translated targets to the real sources',
        ),
      // Its prelude checks what it holds.
      rareWords: z
        .record(z.string(), z.unknown())
        .optional()
        .describe('Replace rare words in the targets with commoner paraphrases'),
    })
    .refine(({ backTranslate, denoise }) => !(backTranslate && denoise), {
      path: ['backTranslate'],
      error: 'a denoiser learns from real sources alone; leave it out',
    }),
);

export type DataConfig = z.output<typeof dataSchema>;

export interface OpenedData extends TrainingData, Pick<DataConfig, 'denoise' | 'rareWords'> {
  /** Those that it was read by: as given, or else as its files name them. */
  languages?: string;
  backTranslate?: BackTranslation[];
}

export const corporaIn = ({ train, dev, backTranslate = [] }: DataConfig): Corpus[] =>
  [train, dev ?? [], backTranslate].flat();

/** The keys of the sections beside the corpora that name a file or a model. */
const PATH_KEYS = ['model', 'table', 'names'];

function rebaseKeys(section: unknown, folder: string): unknown {
  if (Array.isArray(section)) return section.map((entry: unknown) => rebaseKeys(entry, folder));
  if (!isTree(section)) return section;
  const rebased = Object.entries(section).map(([key, value]) => {
    const isPath = PATH_KEYS.includes(key) && typeof value === 'string';
    return [key, isPath ? rebase(value, folder) : value];
  });
  return Object.fromEntries(rebased);
}

/** Makes the relative paths of a `data` section, checked or not, start from `folder`. */
export function rebaseData<Given>(data: Given, folder: string): Given {
  if (!isTree(data)) return data;
  const rebased = Object.entries(data).map(([key, value]) => [key, rebaseKeys(rebaseCorpus(value, folder), folder)]);
  return Object.fromEntries(rebased) as Given;
}

/** `languages`, such as `ja-en`, finds the two sides in files that name theirs. */
export async function openData(data: DataConfig, languages?: string): Promise<OpenedData> {
  languages ??= await commonLanguages([...data.train, ...(data.dev ? [data.dev] : [])]);
  // The small files first, so that a mistake in them shows at once.
  const dev = data.dev && (await readCorpus(data.dev, languages));
  const opening = data.backTranslate?.map((entry) => openBackTranslation(entry, data.train, languages));
  const backTranslate = opening && (await Promise.all(opening));
  const { denoise, rareWords } = data;
  return { train: await mixCorpora(data.train, languages), dev, backTranslate, denoise, rareWords, languages };
}
