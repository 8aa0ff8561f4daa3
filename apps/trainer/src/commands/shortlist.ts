import { learnShortlist, loadModel, parseOptions } from '@honyaku/core-transformer';
import { streamCorpus } from '@honyaku/corpus';
import { z } from 'zod';
import type { FlagValues } from '../cli/flags.js';
import { shortlistFlags } from '../cli/translate.js';
import { executionFields } from '../config/execution.js';
import { applyFlags, flagFor } from '../config/from-flags.js';
import { loadPlugins } from '../plugins.js';

const commandSchema = z.strictObject({
  source: z.string(),
  target: z.string(),
  pairs: z.int().min(2).default(1_000_000),
  plugins: executionFields.plugins,
});

export async function shortlistCommand(folder: string, flags: FlagValues): Promise<void> {
  const describe = (key: string) => flagFor(shortlistFlags, key) ?? key;
  const { plugins, pairs, ...files } = parseOptions(commandSchema, applyFlags(shortlistFlags, flags), describe);
  const techniques = await loadPlugins(
    plugins.map((name) => ({ name, folder: '.' })),
    { models: [folder] },
  );
  const model = await loadModel(folder, { techniques });
  const used = await learnShortlist(model, streamCorpus({ ...files, sample: pairs }), folder);
  console.error(
    `Learned a shortlist from ${used.toLocaleString('en')} pairs. Use it with: honyaku translate --shortlist`,
  );
}
