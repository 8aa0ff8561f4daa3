import { HonyakuError } from '@honyaku/common';
import { loadModel, ModelTranslator } from '@honyaku/core-transformer';
import type { Translator } from '@honyaku/corpus';
import { TranslatorParaphraser } from '@honyaku/paraphrase';
import { z } from 'zod';
import { settleExecution } from './config/execution.js';
import type { Context, OpenParaphraser } from './paraphrasers.js';
import { loadPlugins } from './plugins.js';

/** The folder that `honyaku denoiser` wrote. */
export const denoiserSchema = z.strictObject({ model: z.string().min(1) });

/** M2M-100, NLLB or mBART for Transformers.js, and the language of the sentences. */
export const multilingualSchema = z.strictObject({
  model: z.string().min(1),
  language: z.string().regex(/^\w+$/, 'give one code, such as ja'),
});

export async function openDenoiser(
  { model: folder }: z.output<typeof denoiserSchema>,
  { protect, execution }: Context,
): Promise<OpenParaphraser> {
  const model = await loadModel(folder, { techniques: await loadPlugins([], { models: [folder] }) });
  const { languages } = model.network;
  if (new Set(languages?.split('-')).size > 1) {
    const cure = 'name a model that "honyaku denoiser" trained';
    throw new HonyakuError('option', `${folder} translates ${languages}, so it cannot paraphrase; ${cure}.`);
  }
  const settled = await settleExecution(execution);
  return new TranslatorParaphraser((nbest) => new ModelTranslator(model, { nbest }, settled), { protect });
}

export async function openMultilingual(
  { model: name, language }: z.output<typeof multilingualSchema>,
  { protect, execution }: Context,
): Promise<OpenParaphraser> {
  const { device, threads } = await settleExecution(execution);
  if (device !== 'cpu' && device !== 'cuda') console.error(`${name} runs on the CPU, since it cannot use ${device}.`);
  const { loadPretrained } = await import('@honyaku/pretrained');
  const languages = `${language}-${language}`;
  const model = await loadPretrained(name, { languages, threads, device: device === 'cuda' ? device : 'cpu' });
  // These share the model's weights, so none of them may free it.
  const open = (nbest: number): Translator => ({ translate: (lines) => model.with({ nbest }).translate(lines) });
  const paraphraser = new TranslatorParaphraser(open, { protect });
  return { paraphrase: (sentences, count) => paraphraser.paraphrase(sentences, count), dispose: () => model.dispose() };
}
