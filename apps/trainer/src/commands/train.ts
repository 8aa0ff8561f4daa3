import { readParallel, type ParallelRecord } from '@honyaku/corpus';
import { readTrainingConfig } from '../config/training-config.js';
import type { FlagValues } from '../flags.js';
import { loadPlugins } from '../plugins.js';
import { runTraining } from '../run-training.js';

export async function trainCommand(configPath: string | undefined, flags: FlagValues): Promise<void> {
  const { data, options, execution, plugins } = await readTrainingConfig(configPath, flags);
  const techniques = await loadPlugins(plugins);
  // The small files first, so that a mistake in them shows at once.
  const dev = data.dev && (await readParallel(data.dev));
  const corpora: ParallelRecord[][] = [];
  for (const files of data.train) corpora.push(await readParallel(files));
  await runTraining({ train: corpora.flat(), dev }, options, { ...execution, techniques });
}
