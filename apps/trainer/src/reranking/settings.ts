import { HonyakuError } from '@honyaku/common';
import { callSchema, scoringFields, weightingSchema } from '@honyaku/reranker';
import { z } from 'zod';

/** A Honyaku model's folder, or a Transformers.js model's folder or name on the hub. */
const model = z.string().min(1).optional();

export const scorerFields = { forward: model, backward: model, scorer: model };
export type ScorerNames = z.output<z.ZodObject<typeof scorerFields>>;

export const choosingFields = { margin: weightingSchema.shape.margin, lengthPenalty: scoringFields.lengthPenalty };

export const translatorSchema = callSchema.extend({
  model,
  command: z.string().trim().min(1).optional(),
  url: z.string().min(1).optional(),
});

export type TranslatorSettings = z.output<typeof translatorSchema>;

export function checkTranslator({ model, command, url }: TranslatorSettings): void {
  const count = [model, command, url].filter((given) => given !== undefined).length;
  if (count === 1) return;
  throw new HonyakuError('option', `There are ${count} translators; give one model, one command or one url.`);
}
