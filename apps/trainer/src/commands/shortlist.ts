import { learnShortlist } from '@honyaku/core-transformer';
import { streamCorpus } from '@honyaku/corpus';
import { z } from 'zod';
import type { FlagValues } from '../cli/flags.js';
import { shortlistFlags } from '../cli/translate.js';
import { executionFields } from '../config/execution.js';
import { parseFlags } from '../config/parse-flags.js';
import { loadFlagged, loadModelWith } from '../plugins.js';

const commandSchema = z.strictObject({
  source: z.string(),
  target: z.string(),
  pairs: z.int().min(2).default(1_000_000),
  plugins: executionFields.plugins,
});

export async function shortlistCommand(folder: string, flags: FlagValues): Promise<void> {
  const { plugins, pairs, ...files } = parseFlags(commandSchema, shortlistFlags, flags);
  const model = await loadModelWith(folder, await loadFlagged(plugins));
  const used = await learnShortlist(model, streamCorpus({ ...files, sample: pairs }), folder);
  console.error(
    `Learned a shortlist from ${used.toLocaleString('en')} pairs. Use it with: honyaku translate --shortlist`,
  );
}
