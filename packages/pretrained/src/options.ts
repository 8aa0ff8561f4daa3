import { parseOptions, searchSchema } from '@honyaku/core-transformer';
import { z } from 'zod';

const { beam, nbest, lengthPenalty, maxLength } = searchSchema.in.shape;

/** What may differ between two uses of the same weights. */
const useFields = {
  /** Such as `ja-en`, or the model's own codes, as in `jpn_Jpan-eng_Latn`. A request's `direction` overrides it. */
  languages: z.string().optional(),
  ...{ beam, nbest, lengthPenalty, maxLength },
};

const loadFields = {
  /** Which of the model's ONNX files to run. Quantised ones are smaller, and their results depend on the batch. */
  dtype: z.enum(['fp32', 'q8', 'q4']).default('fp32'),
  device: z.enum(['cpu', 'cuda']).default('cpu'),
  threads: z.int().min(1).max(1024).optional(),
  /** The hub's branch, tag or commit. */
  revision: z.string().min(1).optional(),
  /** Downloads are kept under this folder. */
  cache: z.string().min(1).optional(),
};

const useSchema = z.strictObject(useFields);
export const pretrainedSchema = z.strictObject({ ...useFields, ...loadFields });

export type UseOptions = z.input<typeof useSchema>;
export type PretrainedOptions = z.input<typeof pretrainedSchema>;
export type LoadSettings = z.output<z.ZodObject<typeof loadFields>>;

export function useSettings(options: UseOptions) {
  const { languages, ...search } = parseOptions(useSchema, options);
  return { languages, search: parseOptions(searchSchema, search) };
}

export type SearchSettings = ReturnType<typeof useSettings>['search'];
