import type { FlagValues } from '../cli/flags.js';
import { openData } from '../config/data-config.js';
import { readTrainingConfig } from '../config/training-config.js';
import { loadPlugins } from '../plugins.js';
import { runTraining } from '../run-training.js';

export async function trainCommand(configPath: string | undefined, flags: FlagValues): Promise<void> {
  const { data, options, execution, plugins } = await readTrainingConfig(configPath, flags);
  const techniques = await loadPlugins(plugins);
  await runTraining(await openData(data, options.languages), options, { ...execution, techniques });
}
