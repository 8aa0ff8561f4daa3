import type { Hypothesis } from '@honyaku/corpus';
import { MAX_PARAPHRASES } from '@honyaku/paraphrase';
import { z } from 'zod';
import type { FlagValues } from '../cli/flags.js';
import { paraphraseFlags } from '../cli/paraphrase.js';
import { executionFields } from '../config/execution.js';
import { parseFlags } from '../config/parse-flags.js';
import { openParaphraser, paraphraserSchema } from '../paraphrasers.js';
import { print } from '../standard-streams.js';
import { openInput } from './translate-input.js';

/** Enough to fill the batches, and few enough that a stop loses little. */
const LINES_AT_ONCE = 128;

const commandSchema = z.strictObject({
  input: z.string().default('-'),
  count: z.int().min(1).max(MAX_PARAPHRASES).default(5),
  format: z.enum(['jsonl', 'text']).default('jsonl'),
  paraphraser: paraphraserSchema.prefault({}),
  device: executionFields.device,
  threads: executionFields.threads,
});

/** `index` counts the lines from 0. */
type Format = (source: string, paraphrases: Hypothesis[], index: number) => string;

const formats = {
  jsonl: (source, paraphrases) => `${JSON.stringify({ source, paraphrases })}\n`,
  text: (_, paraphrases, index) => paraphrases.map(({ text, score }) => `${index} ||| ${text} ||| ${score}\n`).join(''),
} satisfies Record<string, Format>;

export async function paraphraseCommand(flags: FlagValues): Promise<void> {
  const settings = parseFlags(commandSchema, paraphraseFlags, flags);
  const { input, count, format, device, threads } = settings;
  const { groups } = await openInput(input, { requestFor: (source) => ({ source }), byBlankLines: false });
  const paraphraser = await openParaphraser(settings.paraphraser, { device, threads });
  let lines = 0;
  try {
    for await (const group of groups) {
      for (let first = 0; first < group.length; first += LINES_AT_ONCE) {
        const sources = group.slice(first, first + LINES_AT_ONCE).map(({ source }) => source);
        const found = await paraphraser.paraphrase(sources, count);
        const output = sources.map((source, i) => formats[format](source, found[i], lines++));
        await print(output.join(''));
      }
    }
  } finally {
    await paraphraser.dispose();
  }
}
