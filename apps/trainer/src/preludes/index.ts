/**
 * Preludes: the work that takes more models than the one being trained, before its training or after it.
 *
 * A prelude's `before` gets a `Task` (data and options) and returns the task to train on instead: with back-translated
 * pairs, say, or a first-pass translation in each record's `fields`, the one part of a record that reaches a plug-in
 * besides its text and document. What is left in `options.techniques` is stored in the model, so take paths out.
 * Work on the finished model goes into the task's `afterwards`. Preludes run in the order of the table below.
 *
 * `before` runs at every start of an unfinished training, so whatever is slow goes through the `Workshop`. Each
 * piece is a kept step of the step cache: keyed by content, resumed after a kill, and shared by every row and seed that
 * asks for the same. In a rehearsal, and so under an experiment's `--dry-run`, the workshop hands out stand-ins and
 * does no work. Under MPI only rank 0 comes here, and it trains the workshop's models alone.
 */
import type { TrainingContext } from '@honyaku/core-transformer';
import type { ExecutionSettings } from '../config/execution.js';
import { Interrupted } from '../experiment/work/step.js';
import { isBuiltIn } from '../plugins.js';
import { runTraining } from '../run-training.js';
import type { Prelude, Task } from './prelude.js';
import type { Workshop } from './workshop.js';

/** Each belongs to the key of `data`, or the built-in technique, of its name. */
const PRELUDES: Record<string, () => Promise<{ prelude: Prelude }>> = {
  backTranslate: () => import('./back-translation.js'),
  denoise: () => import('./denoiser.js'),
  rareWords: () => import('./rare-words.js'),
  tagger: () => import('./tagger.js'),
  'context-nmt': () => import('./context-nmt.js'),
  syncsyntax: () => import('./syncsyntax.js'),
};

export async function preludesOf({ data, techniques }: Task): Promise<Prelude[]> {
  const used = techniques.filter(isBuiltIn).map(({ name }) => name);
  const loaders = Object.entries(PRELUDES).filter(([name]) => used.includes(name) || Reflect.get(data, name));
  return Promise.all(loaders.map(async ([, load]) => (await load()).prelude));
}

export async function prepare(task: Task, preludes: Prelude[], workshop: Workshop): Promise<Task> {
  for (const prelude of preludes) task = await prelude.before(task, workshop);
  return task;
}

/** Trains a prepared task into `out`, and lets the preludes finish the model. Ctrl-C throws `Interrupted`. */
export async function trainPrepared(
  task: Task,
  out: string,
  context: Omit<TrainingContext, 'device'> & ExecutionSettings,
) {
  const result = await runTraining(task.data, { ...task.options, out }, context);
  if (result.stopped === 'interrupted') throw new Interrupted();
  for (const finish of task.afterwards ?? []) await finish(out);
  return result;
}

/** After Ctrl-C a training has saved itself and set the exit status, so there is nothing more to say. */
export const unlessInterrupted = (work: () => Promise<void>) =>
  work().catch((error) => {
    if (!(error instanceof Interrupted)) throw error;
  });
