import { readStateDict } from '@honyaku/core-transformer';
import type { Paraphraser } from '@honyaku/corpus';
import {
  combineParaphrasers,
  DEFAULT_MASKED_MODEL,
  MAX_PARAPHRASES,
  openMaskedModel,
  openVectors,
  WordParaphraser,
  type ProtectionOptions,
} from '@honyaku/paraphrase';
import { z } from 'zod';
import { settleExecution, type ExecutionSettings } from './config/execution.js';
import { protectionFields, readProtection } from './config/protection.js';
import { denoiserSchema, multilingualSchema, openDenoiser, openMultilingual } from './sentence-paraphrasers.js';

const wordsSchema = z.strictObject({
  model: z
    .string()
    .min(1)
    .default(DEFAULT_MASKED_MODEL)
    .describe("A masked language model's folder, or its name on the hub"),
  vectors: z.string().min(1).optional().describe('A fastText `.bin` or `.vec`'),
  fillers: z
    .int()
    .min(1)
    .max(MAX_PARAPHRASES)
    .optional()
    .describe('How many new words to weigh for each word. Default: 10, or the number of paraphrases if that is more'),
  int8: z.boolean().optional().describe('Multiply in 8-bit integers, on the CPU. Default: `false`'),
});

/** Each generator that has a key is used, and they take turns. With none, it is `words` with its defaults. */
export const paraphraserSchema = z.strictObject({
  words: wordsSchema.optional().describe('Replaces one word at a time'),
  denoiser: denoiserSchema.optional().describe('Rewords whole sentences'),
  multilingual: multilingualSchema.optional().describe('Asks a model to translate a language into itself'),
  ...protectionFields,
});

export type ParaphraserSettings = z.output<typeof paraphraserSchema>;

export interface OpenParaphraser extends Paraphraser {
  dispose(): Promise<void>;
}

export interface Context {
  protect: ProtectionOptions;
  execution: ExecutionSettings;
}

async function openWords(settings: z.output<typeof wordsSchema>, context: Context): Promise<OpenParaphraser> {
  const { int8, fillers } = settings;
  const vectors = settings.vectors === undefined ? undefined : openVectors(settings.vectors);
  const { device, threads } = await settleExecution(context.execution, int8 ? 'int8 runs on it alone' : undefined);
  if (device === 'tfjs-gpu') console.error('The masked language model runs on the CPU: it is no TensorFlow model.');
  const model = await openMaskedModel(settings.model, {
    int8,
    threads,
    readStateDict,
    device: device === 'tfjs-gpu' ? 'cpu' : device,
    onDownload: (file) => console.error(`Downloading ${file}`),
  });
  if (!vectors)
    console.error('With no --vectors, new words fit the sentence but may change its meaning; see "honyaku vectors".');
  const onTooLong = (sentence: string) =>
    console.error(`honyaku: "${sentence.slice(0, 30)}…" is too long for ${settings.model}, so no word is replaced.`);
  const paraphraser = new WordParaphraser(model, { vectors, fillers, protect: context.protect, onTooLong });
  return {
    paraphrase: (sentences, count) => paraphraser.paraphrase(sentences, count),
    dispose() {
      vectors?.close();
      return model.dispose();
    },
  };
}

export async function openParaphraser(
  { words, denoiser, multilingual, ...protection }: ParaphraserSettings,
  execution: ExecutionSettings = {},
): Promise<OpenParaphraser> {
  const context = { protect: await readProtection(protection), execution };
  const generators: OpenParaphraser[] = [];
  if (denoiser) generators.push(await openDenoiser(denoiser, context));
  if (multilingual) generators.push(await openMultilingual(multilingual, context));
  if (words || generators.length === 0) generators.unshift(await openWords(words ?? wordsSchema.parse({}), context));
  return {
    ...combineParaphrasers(generators),
    async dispose() {
      for (const generator of generators) await generator.dispose();
    },
  };
}
