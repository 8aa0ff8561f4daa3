import { splitCorpus } from '@honyaku/corpus';
import { z } from 'zod';
import { splitFlags } from '../../cli/data.js';
import type { FlagValues } from '../../cli/flags.js';
import { commonFields, readOptions } from './options.js';
import { runJob } from './run-job.js';
import { aligned, count, pairs } from './wording.js';

const schema = z.strictObject({
  ...commonFields,
  out: z.string().min(1),
  format: z.enum(['parallel', 'tsv', 'csv', 'jsonl']).optional(),
  dev: z.number().optional(),
  test: z.number().optional(),
  seed: z.int().optional(),
  dropShared: z.boolean().optional(),
  overwrite: z.boolean().optional(),
});

export async function splitCommand(paths: string[], values: FlagValues): Promise<void> {
  const { corpus, json, ...options } = await readOptions(schema, splitFlags, paths, values);
  const report = await runJob(splitCorpus(corpus, options));
  if (json) return console.log(JSON.stringify(report));
  const rows = report.parts.map((part) => [part.name, count(part.pairs), part.files.join(', ')]);
  console.log(['Pairs written', ...aligned(rows, 1)].join('\n'));
  if (options.dropShared) console.log(`Dropped ${pairs(report.dropped)} for sharing a sentence with another part.`);
}
