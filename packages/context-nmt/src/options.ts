import { z } from 'zod';

const MAX_SENTENCES = 16;
const sentences = z.int().min(0).max(MAX_SENTENCES);

const fields = z.strictObject({
  architecture: z
    .enum(['two-encoder', 'concatenation'])
    .default('two-encoder')
    .describe('Whether the context has an encoder of its own, or goes before the source'),
  targetSentences: sentences.default(1).describe('How many earlier target sentences are read'),
  sourceSentences: sentences.default(0).describe('How many earlier source sentences are read'),
  maxTokens: z.int().min(1).max(1000).default(128).describe("A side's context keeps this many of its last tokens"),
  layers: z.int().min(1).max(100).optional().describe('The depth of the context encoder. Default: 1'),
  mode: z
    .enum(['reference', 'machine', 'mix', 'curriculum'])
    .default('reference')
    .describe('Where the [target context in training](context.md#modes) comes from'),
  referenceShare: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe('How often `mode: mix` takes the reference. Default: 0.5'),
  k: z
    .number()
    .min(1)
    .optional()
    .describe("The constant of a `mode: curriculum` that goes by epochs, and not by the run's progress"),
});

export const contextSchema = fields.superRefine((options, context) => {
  const { architecture, targetSentences, sourceSentences, mode } = options;
  const fault = (key: string, message: string) => context.addIssue({ code: 'custom', path: [key], message });
  const onlyFor = (key: keyof typeof options, applies: boolean, setting: string) => {
    if (options[key] !== undefined && !applies) fault(key, `it is for "${setting}"; set that, or leave it out`);
  };
  if (targetSentences + sourceSentences === 0) fault('targetSentences', 'no context is left; raise sourceSentences');
  if (targetSentences === 0 && mode !== 'reference') {
    fault('mode', 'it chooses the target context, and targetSentences is 0; leave it out');
  }
  onlyFor('layers', architecture === 'two-encoder', 'architecture: two-encoder');
  onlyFor('referenceShare', mode === 'mix', 'mode: mix');
  onlyFor('k', mode === 'curriculum', 'mode: curriculum');
});

export type ContextOptions = z.input<typeof contextSchema>;
export type ContextSettings = z.output<typeof contextSchema>;
