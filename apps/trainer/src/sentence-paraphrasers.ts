import { HonyakuError } from '@honyaku/common';
import { TranslatorParaphraser } from '@honyaku/paraphrase';
import { z } from 'zod';
import type { Context, OpenParaphraser } from './paraphrasers.js';
import { Shelf } from './reranking/shelf.js';

/** The folder that `honyaku denoiser` wrote. */
export const denoiserSchema = z.strictObject({
  model: z.string().min(1).describe('The folder that `honyaku denoiser` wrote'),
});

/** M2M-100, NLLB or mBART for Transformers.js, and the language of the sentences. */
export const multilingualSchema = z.strictObject({
  model: z.string().min(1).describe('M2M-100, NLLB or mBART, for Transformers.js'),
  language: z
    .string()
    .regex(/^\w+$/, 'give one code, such as ja')
    .describe('The language of the sentences, such as `ja`'),
});

function fromBestOutputs(shelf: Shelf, model: string, { protect }: Context, languages?: string): OpenParaphraser {
  const paraphraser = new TranslatorParaphraser((nbest) => shelf.translator([model], { nbest }, languages), {
    protect,
  });
  return { paraphrase: (sentences, count) => paraphraser.paraphrase(sentences, count), dispose: () => shelf.dispose() };
}

export async function openDenoiser({ model }: z.output<typeof denoiserSchema>, context: Context) {
  const shelf = new Shelf([], context.execution);
  const network = await shelf.networkOf(model);
  if (network && new Set(network.languages?.split('-')).size <= 1) return fromBestOutputs(shelf, model, context);
  const problem = network ? `translates ${network.languages}, so it cannot paraphrase` : 'is no Honyaku model';
  throw new HonyakuError('option', `${model} ${problem}; name a folder that "honyaku denoiser" wrote.`);
}

export async function openMultilingual({ model, language }: z.output<typeof multilingualSchema>, context: Context) {
  const shelf = new Shelf([], context.execution);
  if (await shelf.networkOf(model))
    throw new HonyakuError(
      'option',
      `${model} is a Honyaku model; give it as a denoiser, or name M2M-100, NLLB or mBART.`,
    );
  const languages = `${language}-${language}`;
  // A missing model or language is refused now, and not at the first sentence.
  await shelf.translator([model], {}, languages);
  return fromBestOutputs(shelf, model, context, languages);
}
