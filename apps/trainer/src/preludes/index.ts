/**
 * Preludes: the work that takes more models than the one being trained, before its training or after it.
 *
 * A prelude's `before` gets a `Task` (data and options) and returns the task to train on instead: with back-translated
 * pairs, say, or a first-pass translation in each record's `fields`, the one part of a record that reaches a plug-in
 * besides its text and document. What is left in `options.techniques` is stored in the model, so take paths out.
 * `after` gets the finished model's folder. Preludes run in the order of the table below, each on the last one's task.
 *
 * `before` runs at every start of an unfinished training, so whatever is slow goes through the `Workshop`. Its `train`
 * and `translate` are kept steps of the step cache: keyed by content, resumed after a kill, and shared by every row and
 * seed that asks for the same. In an experiment's rehearsal, and so under `--dry-run`, the workshop hands out stand-ins
 * and does no work. Under MPI only rank 0 comes here, and it trains the workshop's models alone.
 */
import type { Technique, TrainingContext } from '@honyaku/core-transformer';
import type { ExecutionSettings } from '../config/execution.js';
import { Interrupted } from '../experiment/work/step.js';
import { isBuiltIn } from '../plugins.js';
import { runTraining } from '../run-training.js';
import type { Prelude, Task } from './prelude.js';
import type { Workshop } from './workshop.js';

const OF_TECHNIQUES: Record<string, () => Promise<{ prelude: Prelude }>> = {
  'context-nmt': () => import('./context-nmt.js'),
};

/** The preludes of those techniques that are the project's own. */
export async function preludesOf(techniques: readonly Technique[]): Promise<Prelude[]> {
  const used = techniques.filter(isBuiltIn).map(({ name }) => name);
  const loaders = Object.entries(OF_TECHNIQUES).filter(([name]) => used.includes(name));
  return Promise.all(loaders.map(async ([, load]) => (await load()).prelude));
}

export async function prepare(task: Task, preludes: Prelude[], workshop: Workshop): Promise<Task> {
  for (const prelude of preludes) task = (await prelude.before?.(task, workshop)) ?? task;
  return task;
}

/** Trains a prepared task into `out`, and lets the preludes finish the model. Ctrl-C throws `Interrupted`. */
export async function trainPrepared(
  task: Task,
  out: string,
  preludes: Prelude[],
  workshop: Workshop,
  context: Omit<TrainingContext, 'device'> & ExecutionSettings,
) {
  const result = await runTraining(task.data, { ...task.options, out }, context);
  if (result.stopped === 'interrupted') throw new Interrupted();
  for (const prelude of preludes) await prelude.after?.(out, task, workshop);
  return result;
}
