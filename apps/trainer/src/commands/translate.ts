import { HonyakuError } from '@honyaku/common';
import {
  countParameters,
  ModelTranslator,
  parseOptions,
  ProtectingTranslator,
  searchSchema,
  type Model,
} from '@honyaku/core-transformer';
import type { Translation } from '@honyaku/corpus';
import { z } from 'zod';
import { executionFields, settleExecution } from '../config/execution.js';
import { applyFlags, flagFor } from '../config/from-flags.js';
import { executionFlags } from '../cli/execution.js';
import type { FlagValues } from '../cli/flags.js';
import { translateFlags } from '../cli/translate.js';
import { loadFlagged, loadModelWith } from '../plugins.js';
import { print } from '../standard-streams.js';
import { openInput, openWhole, shardSchema } from './translate-input.js';
import { requestMaker, tagsSchema } from './translate-requests.js';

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

/** `index` counts the lines from 0. */
type Format = (translation: Translation, index: number) => string;

const formats = {
  text: ({ text }) => `${text}\n`,
  jsonl: (translation) => `${JSON.stringify(translation)}\n`,
  /** The n-best list of Moses and Marian, with no feature scores. */
  nbest: (best, index) =>
    [best, ...(best.alternatives ?? [])].map(({ text, score }) => `${index} ||| ${text} ||| ${score}\n`).join(''),
} satisfies Record<string, Format>;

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
  const name = format === 'text' && several ? 'nbest' : (format ?? (several ? 'jsonl' : 'text'));
  const execution = { device, threads, eager, workers };
  return { input, format: formats[name], search, plugins, execution };
}

/** Below this, a token is too little work to pay for a GPU's calls. */
const GPU_PARAMETERS = 30e6;

export function whyCpu(models: Model[], search: object): string | undefined {
  if ('int8' in search) return 'int8 runs on it alone';
  const parameters = models.reduce((count, { weights }) => count + countParameters(weights), 0);
  return parameters < GPU_PARAMETERS ? 'the model is small' : undefined;
}

export async function translateCommand(folders: string[], flags: FlagValues): Promise<void> {
  const { input, format, search, plugins, execution } = readFlags(flags, folders[0]);
  const own = await loadFlagged(plugins);
  const models = await Promise.all(folders.map((folder) => loadModelWith(folder, own)));
  const translator = new ModelTranslator(models, search, await settleExecution(execution, whyCpu(models, search)));
  const { path, isJson, isHtml, unprotected, documents, independent, shard, ...conditions } = input;
  const { network } = models[0];
  const readsContext = network.plugins.some((plugin) => 'carry' in plugin);
  if (!readsContext && (independent || (documents !== undefined && !shard))) {
    throw new HonyakuError(
      'option',
      `This model reads no context; leave --${independent ? 'independent' : 'documents'} out.`,
    );
  }
  const byBlankLines = readsContext && !isJson && !independent;
  const requestFor = requestMaker(network, conditions, isJson);
  const opened = await (isHtml ? openWhole : openInput)(path, { requestFor, documents, byBlankLines, shard });
  const outer = unprotected ? translator : new ProtectingTranslator(translator, { format: isHtml ? 'html' : 'text' });
  // Lines are numbered in the whole file, so that shards' n-best lists join too.
  let lines = opened.skipped;
  try {
    for await (const translations of outer.stream(opened.groups)) {
      const output = translations.map((translation) => {
        const place = isHtml ? '' : `line ${lines + 1}: `;
        for (const warning of translation.warnings ?? []) console.error(`honyaku: ${place}${warning}.`);
        return format(translation, lines++);
      });
      await print(output.join(''));
    }
  } catch (error) {
    // Lines that were read ahead, and a read that is still waiting, would keep the process alive.
    if (path === '-') process.stdin.destroy();
    await translator.dispose();
    throw error;
  }
}
