import { access } from 'node:fs/promises';
import { onFile } from '@honyaku/common';
import { readParallel, streamParallel, type ParallelFiles, type ParallelRecord } from '@honyaku/corpus';
import { readTrainingConfig } from '../config/training-config.js';
import type { FlagValues } from '../cli/flags.js';
import { isPipe } from '../is-pipe.js';
import { loadPlugins } from '../plugins.js';
import { runTraining } from '../run-training.js';

/** The corpora one after another, read from disk each time. A pipe can be read only once, so it is kept in memory. */
async function openCorpora(corpora: ParallelFiles[]): Promise<AsyncIterable<ParallelRecord>> {
  for (const path of corpora.flatMap(({ source, target }) => [source, target])) {
    await onFile('read', path, () => access(path));
  }
  const piped = new Map<ParallelFiles, ParallelRecord[]>();
  for (const files of corpora) {
    if (isPipe(files.source) || isPipe(files.target)) piped.set(files, await readParallel(files));
  }
  return {
    async *[Symbol.asyncIterator]() {
      for (const files of corpora) yield* piped.get(files) ?? streamParallel(files);
    },
  };
}

export async function trainCommand(configPath: string | undefined, flags: FlagValues): Promise<void> {
  const { data, options, execution, plugins } = await readTrainingConfig(configPath, flags);
  const techniques = await loadPlugins(plugins);
  // The small files first, so that a mistake in them shows at once.
  const dev = data.dev && (await readParallel(data.dev));
  await runTraining({ train: await openCorpora(data.train), dev }, options, { ...execution, techniques });
}
