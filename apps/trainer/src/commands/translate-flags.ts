import { parseOptions, searchSchema } from '@honyaku/core-transformer';
import { z } from 'zod';
import { executionFlags } from '../cli/execution.js';
import type { FlagValues } from '../cli/flags.js';
import { translateFlags } from '../cli/translate.js';
import { executionFields } from '../config/execution.js';
import { applyFlags, flagFor } from '../config/from-flags.js';
import { shardSchema } from './translate-input.js';
import { tagsSchema } from './translate-requests.js';

const inputSchema = z
  .strictObject({
    path: z.string().default('-'),
    format: z.enum(['text', 'jsonl', 'html']).optional(),
    unprotected: z.boolean().optional(),
    documents: z.string().optional(),
    independent: z.boolean().optional(),
    shard: shardSchema.optional(),
    direction: z.string().optional(),
    tags: tagsSchema.optional(),
  })
  .transform(({ format, ...rest }) => ({
    ...rest,
    isJson: format ? format === 'jsonl' : /\.(jsonl|ndjson)(\.gz)?$/i.test(rest.path),
    isHtml: format ? format === 'html' : /\.html?(\.gz)?$/i.test(rest.path),
  }))
  .refine(({ isHtml, documents, shard, unprotected }) => !(isHtml && (documents ?? shard ?? unprotected)), {
    path: ['format'],
    error: 'HTML is translated whole, with its tags protected; leave out --documents, --shard and --unprotected',
  })
  .refine(({ independent, documents, isJson }) => !(independent && (documents !== undefined || isJson)), {
    path: ['independent'],
    error: 'it is for plain text with no --documents; leave it out',
  });

/** The other keys are the search's. */
const commandSchema = z.looseObject({
  input: inputSchema.prefault({}),
  format: z.enum(['text', 'jsonl']).optional(),
  sample: z.boolean().optional(),
  rescore: z.boolean().optional(),
  shortlist: z.boolean().optional(),
  workers: z.int().min(0).max(1024).optional(),
  ...executionFields,
});

/** The flags that `translate` and `serve` share. `folder` is the model whose shortlist `--shortlist` means. */
export function readFlags(values: FlagValues, folder: string) {
  const flags = [...translateFlags, ...executionFlags];
  const describe = (key: string) => flagFor(flags, key === 'rescoring' ? 'rescore' : key) ?? key;
  const parsed = parseOptions(commandSchema, applyFlags(flags, values), describe);
  const { input, format, sample, rescore, shortlist, plugins, device, threads, eager, workers, ...rest } = parsed;
  const search = {
    ...(sample && { sampling: {} }),
    ...(rescore && { rescoring: {} }),
    ...(shortlist && { shortlist: folder }),
    ...rest,
  };
  const several = parseOptions(searchSchema, search, describe).nbest > 1;
  const output = format === 'text' && several ? 'nbest' : (format ?? (several ? 'jsonl' : 'text'));
  const execution = { device, threads, eager, workers };
  return { input, format: output, search, plugins, execution } as const;
}
