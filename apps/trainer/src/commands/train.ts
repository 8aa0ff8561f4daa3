import { loadModel } from '@honyaku/core-transformer';
import type { FlagValues } from '../cli/flags.js';
import { openData } from '../config/data-config.js';
import { readTrainingConfig } from '../config/training-config.js';
import { loadPlugins } from '../plugins.js';
import { leadOrFollow } from '../ranks.js';
import { runTraining } from '../run-training.js';

export async function trainCommand(configPath: string | undefined, flags: FlagValues): Promise<void> {
  const { data, options, execution, plugins } = await readTrainingConfig(configPath, flags);
  const techniques = await loadPlugins(plugins);
  await leadOrFollow({ ...execution, techniques }, async (context) => {
    let { languages } = options;
    // A translation memory must be read in the direction of the model that it fine-tunes.
    const readsByLanguage = [...data.train, data.dev].some((corpus) => corpus?.file ?? corpus?.filter);
    if (options.from && readsByLanguage)
      languages ??= (await loadModel(options.from, { techniques })).network.languages;
    await runTraining(await openData(data, languages), options, context);
  });
}
