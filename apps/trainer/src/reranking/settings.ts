import { HonyakuError } from '@honyaku/common';
import { callSchema, scoringFields, weightingSchema } from '@honyaku/reranker';
import { z } from 'zod';

/** A Honyaku model's folder, or a Transformers.js model's folder or name on the hub. */
const model = z.string().min(1).optional();

export const scorerFields = {
  forward: model.describe('The model that scores a translation. Default: the translating model'),
  backward: model.describe(
    'The model that scores the way back. Default: the translating model, if it is dual or multilingual',
  ),
  scorer: model.describe('One model for both ways'),
};
export type ScorerNames = z.output<z.ZodObject<typeof scorerFields>>;

export const choosingFields = {
  margin: weightingSchema.shape.margin.describe(
    "The plain translation stays unless another's total is higher by more than this. Default: 0",
  ),
  lengthPenalty: scoringFields.lengthPenalty.describe(
    "The power of the length that divides those models' scores. Default: 1",
  ),
};

export const translatorSchema = callSchema.extend({
  model: model.describe("A model folder, or a Transformers.js model's folder or name on the hub"),
  command: z
    .string()
    .trim()
    .min(1)
    .optional()
    .describe('A shell command that reads a sentence a line, and writes as many lines'),
  url: z.string().min(1).optional().describe("A service with LibreTranslate's interface"),
});

export type TranslatorSettings = z.output<typeof translatorSchema>;

export function checkTranslator({ model, command, url }: TranslatorSettings): void {
  const count = [model, command, url].filter((given) => given !== undefined).length;
  if (count === 1) return;
  throw new HonyakuError('option', `There are ${count} translators; give one model, one command or one url.`);
}
