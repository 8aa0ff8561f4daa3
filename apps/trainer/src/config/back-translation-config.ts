import { HonyakuError } from '@honyaku/common';
import { isPipe } from '@honyaku/common/lines';
import { corpusSchema, mixCorpora, type Corpus, type ParallelRecord } from '@honyaku/corpus';
import { z } from 'zod';

/** Their schemas come with the tensor libraries, so the prelude checks what they hold. */
const section = z.record(z.string(), z.unknown()).optional();

const reverseFields = {
  reverse: z
    .strictObject({
      model: section.describe("As the run's `model`"),
      vocabulary: section.describe("As the run's `vocabulary`"),
      training: section.describe("As the run's `training`"),
    })
    .optional()
    .describe("Changes to the reverse model's options, which are otherwise the run's"),
  model: z.string().min(1).optional().describe('A reverse or [dual](dual.md) model that is trained already'),
  modelTags: z.record(z.string(), z.coerce.string()).optional().describe('The tags to ask of that model'),
  decoding: section.describe('How to back-translate. `{ beam: 1 }` is quickest'),
};

export type ReverseSettings = z.output<z.ZodObject<typeof reverseFields>>;

function checkReverse(given: ReverseSettings & { like?: string }, context: z.RefinementCtx): void {
  const fault = (key: string, message: string) => context.addIssue({ code: 'custom', path: [key], message });
  const trained = (['like', 'reverse'] as const).find((key) => given[key] !== undefined);
  if (given.model && trained) fault(trained, 'it is for a reverse model that is trained here; drop it, or "model"');
  if (given.modelTags && !given.model) fault('modelTags', 'it is for a trained reverse model; name one in "model"');
}

/** How a denoiser's inputs are made from the training targets. */
export const denoiseSchema = z.strictObject(reverseFields).superRefine(checkReverse);

const { weight, ...corpusFields } = corpusSchema.shape;

/** Text in the target language, and how to make its sources. */
export const backTranslationSchema = z
  .strictObject({
    ...corpusFields,
    weight: weight.refine((given) => given === undefined, 'use "sample", or give the other corpora a weight'),
    like: z
      .string()
      .min(1)
      .optional()
      .describe(
        'The name of a training corpus. The sources are written in its style, and the pairs take its `tags`. Default: the style of the first corpus',
      ),
    parses: corpusFields.parses.refine(
      (given) => !given?.source,
      'the source is yet to be written; give only "target"',
    ),
    ...reverseFields,
  })
  .superRefine((given, context) => {
    checkReverse(given, context);
    if (given.file ?? given.target) return;
    context.addIssue({
      code: 'custom',
      path: ['target'],
      message: 'it is missing; name a file of text in the target language',
    });
  });

type Entry = z.output<typeof backTranslationSchema>;

export interface BackTranslation extends ReverseSettings, Pick<Entry, 'like'> {
  /** Only their targets count. */
  records: AsyncIterable<ParallelRecord>;
}

/** Text alone is read as a corpus with the same two sides, to which rules that compare them cannot apply. */
function asCorpus(given: Corpus): Corpus {
  if (given.file ?? given.source) return given;
  if (isPipe(given.target!)) throw new HonyakuError('option', `${given.target} is read more than once; name a file.`);
  const filter = given.filter && { ...given.filter, dropIdentical: false, minScript: false as const };
  return { ...given, source: given.target, filter };
}

export async function openBackTranslation(entry: Entry, train: Corpus[], languages?: string): Promise<BackTranslation> {
  const { like, reverse, model, modelTags, decoding, ...corpus } = entry;
  const style = train.find(({ name }) => like !== undefined && name === like);
  if (like !== undefined && !style) {
    const names = train.flatMap(({ name }) => name ?? []).join(', ');
    const cure = names ? `use one of: ${names}` : 'give that corpus a "name"';
    throw new HonyakuError('option', `data.backTranslate: no training corpus is named "${like}"; ${cure}.`);
  }
  const tags = { ...style?.tags, origin: 'back-translated', ...corpus.tags };
  const records = await mixCorpora([asCorpus({ name: 'back-translated', ...corpus, tags })], languages);
  return { records, like, reverse, model, modelTags, decoding };
}
