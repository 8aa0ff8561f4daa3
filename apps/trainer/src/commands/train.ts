import { HonyakuError } from '@honyaku/common';
import type { FlagValues } from '../cli/flags.js';
import { corporaIn } from '../config/data-config.js';
import { readTrainingConfig, type TrainingConfig } from '../config/training-config.js';
import { optionsIn } from '../model-outline.js';
import { openTask } from '../open-task.js';
import { loadPlugins } from '../plugins.js';
import { trainPrepared, unlessInterrupted } from '../preludes/index.js';
import { leadOrFollow } from '../ranks.js';

async function trainFrom(config: TrainingConfig): Promise<void> {
  const { data, out, options, execution, plugins } = config;
  const names = Object.keys(options.techniques ?? {});
  const techniques = await loadPlugins(plugins, { names, models: [options.from] });
  const mayReadTags = plugins.length > 0 || techniques.some(({ name }) => name === 'tagger');
  if (!mayReadTags && corporaIn(data).some(({ tags }) => tags)) {
    const cure = 'add "techniques: { tagger: {} }", or leave the tags out';
    throw new HonyakuError('option', `A corpus has tags, and no technique reads them; ${cure}.`);
  }
  const syntax = options.techniques?.syncsyntax ?? (await optionsIn(options.from, 'syncsyntax'));
  const usesDistances = (syntax as { method?: string } | undefined)?.method === 'distance';
  const mayReadParses = plugins.length > 0 || (techniques.some(({ name }) => name === 'syncsyntax') && !usesDistances);
  if (!mayReadParses && corporaIn(data).some(({ parses }) => parses)) {
    const cure = 'add "techniques: { syncsyntax: { method: synchronous } }", or leave the parses out';
    throw new HonyakuError('option', `A corpus has parses, and no technique reads them; ${cure}.`);
  }
  await leadOrFollow({ ...execution, techniques }, ({ cluster, ...own }) =>
    unlessInterrupted(async () => {
      const { task, workshop, settled } = await openTask(config, techniques, own);
      // Other models have time limits of their own.
      const startedAt = workshop.hasWorked ? performance.now() : 0;
      await trainPrepared(task, out, { ...(await settled()), techniques, cluster, startedAt });
    }),
  );
}

export async function trainCommand(configPath: string | undefined, flags: FlagValues): Promise<void> {
  await trainFrom(await readTrainingConfig(configPath, flags));
}

export async function denoiserCommand(configPath: string | undefined, flags: FlagValues, reverse?: string) {
  const named = reverse === undefined ? [] : [`data.denoise.model=${JSON.stringify(reverse)}`];
  const config = await readTrainingConfig(configPath, {
    ...flags,
    set: [...((flags.set ?? []) as string[]), ...named],
  });
  await trainFrom({ ...config, data: { ...config.data, denoise: config.data.denoise ?? {} } });
}
