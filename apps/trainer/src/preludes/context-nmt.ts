import { resolve } from 'node:path';
import { HonyakuError } from '@honyaku/common';
import { contextSchema, countContexts, withFirstPass, type FirstPass } from '@honyaku/context-nmt';
import { parseOptions, searchSchema, trainingSchema, type SearchOptions } from '@honyaku/core-transformer';
import type { ParallelRecord } from '@honyaku/corpus';
import { z } from 'zod';
import { isTree, type Tree } from '../config/from-flags.js';
import { keyWithin, omit } from '../config/trees.js';
import { optionsIn, outlineOf } from '../model-outline.js';
import type { Options, Prelude, Task } from './prelude.js';
import { flatMapped } from './records.js';
import type { Workshop } from './workshop.js';

const NAME = 'context-nmt';
/** Above this share of identical contexts, the first pass has learned the corpus by heart. */
const MEMORISED = 0.5;

export const firstPassSchema = z
  .strictObject({
    model: z.string().min(1).optional().describe('A model folder to use, in place of training one'),
    folds: z
      .int()
      .min(1)
      .max(20)
      .optional()
      .describe('Train this many models. Each translates the sentences that it was not trained on. Default: 1'),
    training: trainingSchema.shape.training
      .unwrap()
      .optional()
      .describe("Options that replace the run's, such as `{ maxSteps: 5000 }`"),
    decoding: searchSchema.optional().describe('How to translate. `{ beam: 1 }` is quickest'),
  })
  .refine(({ model, folds, training }) => !(model && (folds ?? training)), {
    path: ['model'],
    error: 'it is trained already; leave out "folds" and "training"',
  });

type FirstPassOptions = Omit<z.input<typeof firstPassSchema>, 'decoding'> & { decoding?: SearchOptions };

/** As written, so that only the training options that it names replace the run's. */
function firstPassIn({ options, folder }: Task): FirstPassOptions | undefined {
  const own = options.techniques?.[NAME];
  if (!isTree(own) || own.firstPass === undefined) return undefined;
  const { model } = parseOptions(firstPassSchema, own.firstPass, keyWithin(`techniques.${NAME}.firstPass`));
  return { ...(own.firstPass as FirstPassOptions), model: model && resolve(folder, model) };
}

/** The options that the model being fine-tuned has for context, if it has any. */
async function inheritedBy({ from }: Options): Promise<Tree | undefined> {
  return (await optionsIn(from, NAME)) as Tree | undefined;
}

/** The same training with no context. A parent's context encoder cannot be dropped, so that one reads references. */
function firstPassTraining(options: Options, given: FirstPassOptions, inherited?: Tree): Options {
  const techniques = omit(options.techniques ?? {}, [NAME]);
  if (inherited) techniques[NAME] = omit(inherited, ['mode', 'referenceShare', 'k']);
  return { ...options, techniques, training: { ...omit(options.training ?? {}, ['seed']), ...given.training } };
}

function firstPassOf({ data, options }: Task, given: FirstPassOptions, workshop: Workshop): FirstPass {
  const { model: folder, folds = 1, decoding } = given;
  return async ({ training: train, wanted, fold }) => {
    const direction = (await outlineOf(folder)).languages && (options.languages ?? data.languages);
    const requestFor = ({ source, fields }: ParallelRecord) => ({ source, fields, direction });
    const part = folds > 1 ? `, fold ${fold} of ${folds}` : '';
    const plain = firstPassTraining(options, given, await inheritedBy(options));
    const model = await (folder
      ? workshop.take(folder)
      : workshop.train(`the first-pass model${part}`, { ...data, train }, plain));
    const translated = await workshop.translate(`the contexts${part}`, model, wanted, requestFor, decoding);
    return flatMapped(translated, ([, text]) => text);
  };
}

async function report(records: Task['data']['train']): Promise<void> {
  const { contexts, identical } = await countContexts(records);
  const share = `${((100 * identical) / contexts).toFixed(1)}% of ${contexts.toLocaleString('en')} contexts`;
  const cure = ` So the mode changes little; if the corpus was learned by heart, set techniques.${NAME}.firstPass.folds.`;
  console.error(`The first pass equals the reference in ${share}.${identical > MEMORISED * contexts ? cure : ''}`);
}

/** Gives the training records the machine translations that every mode but `reference` reads. */
export const prelude: Prelude = {
  reads: (task) => [firstPassIn(task)?.model ?? []].flat(),

  async before(task, workshop) {
    const given = firstPassIn(task);
    const written = task.options.techniques?.[NAME] ?? (await inheritedBy(task.options)) ?? {};
    const own = isTree(written) ? omit(written, ['firstPass']) : written;
    const { mode } = parseOptions(contextSchema, own, keyWithin(`techniques.${NAME}`));
    const needless = (cause: string) =>
      new HonyakuError('option', `techniques.${NAME}.firstPass: ${cause}; leave it out.`);
    if (mode === 'reference') {
      if (given) throw needless('"mode: reference" makes no first pass');
      return task;
    }

    // Core refuses a corpus with no documents, and must do so before a model is trained for it.
    const { contexts, untranslated } = await countContexts(task.data.train);
    if (given && contexts > 0 && untranslated === 0) throw needless('the corpus has its own, in the field firstPass');
    const train =
      untranslated > 0
        ? await withFirstPass(task.data.train, firstPassOf(task, given ?? {}, workshop), given)
        : task.data.train;
    if (contexts > 0 && !workshop.standsIn) await report(train);
    const techniques = { ...task.options.techniques, [NAME]: own };
    return { ...task, data: { ...task.data, train }, options: { ...task.options, techniques } };
  },
};
