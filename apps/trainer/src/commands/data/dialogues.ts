import { generateDialogues, writeCorpus } from '@honyaku/corpus';
import { z } from 'zod';
import { dialogueFlags } from '../../cli/data.js';
import type { FlagValues } from '../../cli/flags.js';
import { applyFlags, flagFor } from '../../config/from-flags.js';
import { checked } from './options.js';
import { runJob } from './run-job.js';

const schema = z.object({
  dialogues: z.int().min(1).max(100_000).default(1000),
  seed: z.int().min(0).default(1),
  overwrite: z.boolean().optional(),
});

export async function dialoguesCommand(paths: string[], values: FlagValues): Promise<void> {
  const describe = (key: string) => flagFor(dialogueFlags, key) ?? key;
  const { overwrite, ...wanted } = await checked(schema, applyFlags(dialogueFlags, values), describe);
  const records = generateDialogues(wanted);
  await runJob(writeCorpus(records, paths, { languages: 'ja-en', inputs: [], overwrite }));
  console.error(`Wrote ${records.length.toLocaleString('en')} synthetic pairs to ${paths.join(', ')}`);
}
