import { once } from 'node:events';
import { loadModel, ModelTranslator, parseOptions, searchSchema, type Model } from '@honyaku/core-transformer';
import type { Translation, TranslationRequest } from '@honyaku/corpus';
import { z } from 'zod';
import { executionFields, settleExecution } from '../config/execution.js';
import { applyFlags, flagFor } from '../config/from-flags.js';
import { executionFlags } from '../cli/execution.js';
import type { FlagValues } from '../cli/flags.js';
import { translateFlags } from '../cli/translate.js';
import { loadPlugins } from '../plugins.js';
import { openInput, shardSchema, type Input } from './translate-input.js';

/** The other keys are the search's. */
const commandSchema = z.looseObject({
  input: z.string().default('-'),
  format: z.enum(['text', 'jsonl']).optional(),
  direction: z.string().optional(),
  sample: z.boolean().optional(),
  shard: shardSchema.optional(),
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

function readFlags(values: FlagValues, folder: string) {
  const flags = [...translateFlags, ...executionFlags];
  const describe = (key: string) => flagFor(flags, key) ?? key;
  const parsed = parseOptions(commandSchema, applyFlags(flags, values), describe);
  const { input, shard, format, direction, sample, shortlist, plugins, device, threads, eager, workers, ...rest } =
    parsed;
  const search = { ...(sample && { sampling: {} }), ...(shortlist && { shortlist: folder }), ...rest };
  const several = parseOptions(searchSchema, search, describe).nbest > 1;
  const name = format === 'text' && several ? 'nbest' : (format ?? (several ? 'jsonl' : 'text'));
  const execution = { device, threads, eager, workers };
  return { input, shard, format: formats[name], direction, search, plugins, execution };
}

/** Below this, a token is too little work to pay for a GPU's calls. */
const GPU_PARAMETERS = 30e6;

function whyCpu(models: Model[], search: object): string | undefined {
  if ('int8' in search) return 'int8 runs on it alone';
  const parameters = models
    .flatMap(({ weights }) => Object.values(weights))
    .reduce((count, { data }) => count + data.length, 0);
  return parameters < GPU_PARAMETERS ? 'the model is small' : undefined;
}

async function* requestsIn({ groups }: Input, direction?: string): AsyncGenerator<TranslationRequest[]> {
  for await (const lines of groups) yield lines.map((source) => ({ source, direction }));
}

export async function translateCommand(folders: string[], flags: FlagValues): Promise<void> {
  const { input, shard, format, direction, search, plugins, execution } = readFlags(flags, folders[0]);
  const techniques = await loadPlugins(plugins.map((name) => ({ name, folder: '.' })));
  const models = await Promise.all(folders.map((folder) => loadModel(folder, { techniques })));
  const translator = new ModelTranslator(models, search, await settleExecution(execution, whyCpu(models, search)));
  const opened = await openInput(input, shard);
  // Lines are numbered in the whole file, so that shards' n-best lists join too.
  let lines = opened.skipped;
  try {
    for await (const translations of translator.stream(requestsIn(opened, direction))) {
      const output = translations.map((translation) => {
        for (const warning of translation.warnings ?? []) console.error(`honyaku: line ${lines + 1}: ${warning}.`);
        return format(translation, lines++);
      });
      if (!process.stdout.write(output.join(''))) await once(process.stdout, 'drain');
    }
  } catch (error) {
    // Lines that were read ahead, and a read that is still waiting, would keep the process alive.
    if (input === '-') process.stdin.destroy();
    await translator.dispose();
    throw error;
  }
}
