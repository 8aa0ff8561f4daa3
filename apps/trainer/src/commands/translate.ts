import { once } from 'node:events';
import { streamLines, type TextInput } from '@honyaku/common/lines';
import { loadModel, ModelTranslator, parseOptions, searchSchema } from '@honyaku/core-transformer';
import type { Translation, TranslationRequest } from '@honyaku/corpus';
import { z } from 'zod';
import { executionFields, settleExecution } from '../config/execution.js';
import { applyFlags, flagFor } from '../config/from-flags.js';
import { executionFlags } from '../cli/execution.js';
import type { FlagValues } from '../cli/flags.js';
import { translateFlags } from '../cli/translate.js';
import { isPipe } from '../is-pipe.js';
import { loadPlugins } from '../plugins.js';

/** The other keys are the search's. */
const commandSchema = z.looseObject({
  input: z.string().default('-'),
  format: z.enum(['text', 'jsonl']).optional(),
  direction: z.string().optional(),
  sample: z.boolean().optional(),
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

function readFlags(values: FlagValues) {
  const flags = [...translateFlags, ...executionFlags];
  const describe = (key: string) => flagFor(flags, key) ?? key;
  const parsed = parseOptions(commandSchema, applyFlags(flags, values), describe);
  const { input, format, direction, sample, plugins, device, threads, eager, ...rest } = parsed;
  const search = { ...(sample && { sampling: {} }), ...rest };
  const several = parseOptions(searchSchema, search, describe).nbest > 1;
  const name = format === 'text' && several ? 'nbest' : (format ?? (several ? 'jsonl' : 'text'));
  return { input, format: formats[name], direction, search, plugins, execution: { device, threads, eager } };
}

async function openInput(path: string): Promise<TextInput> {
  if (path === '-') return { name: 'standard input', bytes: process.stdin };
  // A fault near the end of a file should not wait for the rest to be translated. A pipe can be read only once.
  if (!isPipe(path)) for await (const lines of streamLines(path)) void lines;
  return path;
}

async function* requestsIn(input: TextInput, direction?: string): AsyncGenerator<TranslationRequest[]> {
  for await (const lines of streamLines(input)) yield lines.map((source) => ({ source, direction }));
}

export async function translateCommand(folder: string, flags: FlagValues): Promise<void> {
  const { input, format, direction, search, plugins, execution } = readFlags(flags);
  const techniques = await loadPlugins(plugins.map((name) => ({ name, folder: '.' })));
  const translator = new ModelTranslator(
    await loadModel(folder, { techniques }),
    search,
    await settleExecution(execution, true),
  );
  let lines = 0;
  for await (const translations of translator.stream(requestsIn(await openInput(input), direction))) {
    const output = translations.map((translation) => {
      for (const warning of translation.warnings ?? []) console.error(`honyaku: line ${lines + 1}: ${warning}.`);
      return format(translation, lines++);
    });
    if (!process.stdout.write(output.join(''))) await once(process.stdout, 'drain');
  }
}
