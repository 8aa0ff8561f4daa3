import { defaultCacheFolder, StepCache, type Technique } from '@honyaku/core-transformer';
import { openData } from './config/data-config.js';
import { settleExecution, type ExecutionSettings } from './config/execution.js';
import type { TrainingConfig } from './config/training-config.js';
import { outlineOf } from './model-outline.js';
import { identifyPlugin } from './plugins.js';
import { CachedWorkshop } from './preludes/cached-workshop.js';
import { prepare, preludesOf } from './preludes/index.js';
import type { Task } from './preludes/prelude.js';
import { idleWorkshop } from './preludes/workshop.js';

/** Opens the data of a configuration, and takes it through its preludes. */
export async function openTask(config: TrainingConfig, techniques: Technique[], execution: ExecutionSettings) {
  const { data, options, plugins, folder } = config;
  // A translation memory must be read in the direction of the model that it fine-tunes.
  const languages = options.languages ?? (await outlineOf(options.from)).languages;
  const task: Task = { data: await openData(data, languages), options, techniques, folder };

  let settling: ReturnType<typeof settleExecution<ExecutionSettings>> | undefined;
  const settled = () => (settling ??= settleExecution(execution));
  const hashes = { plugins: await Promise.all(plugins.map(identifyPlugin)) };
  const cache = new StepCache(options.cache ?? defaultCacheFolder());
  const workshop = new CachedWorkshop(cache, { techniques, settled, hashes });
  const preludes = await preludesOf(task);
  // A mistake that a later prelude finds should not wait for the models of an earlier one.
  if (preludes.length > 1) await prepare(task, preludes, idleWorkshop);
  return { task: await prepare(task, preludes, workshop), workshop, settled };
}
