import { streamLines } from '@honyaku/common/lines';
import { checkOutputs } from '@honyaku/corpus';
import { trainVectors, vectorSettingsSchema } from '@honyaku/paraphrase';
import { z } from 'zod';
import type { FlagValues } from '../cli/flags.js';
import { vectorsFlags } from '../cli/paraphrase.js';
import { parseFlags } from '../config/parse-flags.js';
import { inputAt } from '../standard-streams.js';

const commandSchema = vectorSettingsSchema.extend({
  out: z.string().regex(/\.bin$/i, 'its name must end in .bin'),
  overwrite: z.boolean().optional(),
});

export async function vectorsCommand(texts: string[], flags: FlagValues): Promise<void> {
  const { out, overwrite, ...settings } = parseFlags(commandSchema, vectorsFlags, flags);
  await checkOutputs([out], { inputs: texts, overwrite });
  async function* lines() {
    for (const path of texts) yield* streamLines(inputAt(path));
  }
  let tenths = 0;
  function onProgress(progress: number): void {
    if (Math.floor(10 * progress) > tenths) console.error(`${10 * (tenths = Math.floor(10 * progress))}%`);
  }
  // Otherwise fastText would run on after this process, and its copy of the text would stay.
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());
  try {
    await trainVectors(lines(), out, { ...settings, onProgress, signal: stop.signal });
    console.error(`Wrote ${out}; use it with "honyaku paraphrase --vectors".`);
  } catch (error) {
    if (!stop.signal.aborted) throw error;
    console.error('honyaku: stopped, with no vectors written.');
    process.exitCode = 1;
  }
}
