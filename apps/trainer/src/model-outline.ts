import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';

const MAX_CONFIG_BYTES = 2 ** 26;
const outlineSchema = z.object({
  languages: z.string().optional(),
  techniques: z.array(z.object({ name: z.string(), options: z.unknown().optional() })),
});

/** A model's languages and techniques, without its weights. Whatever is wrong with its folder is for `loadModel` to explain. */
export async function outlineOf(model?: string): Promise<z.output<typeof outlineSchema>> {
  const nothing = { techniques: [] };
  if (model === undefined) return nothing;
  try {
    const path = join(model, 'config.json');
    const status = statSync(path);
    if (!status.isFile() || status.size > MAX_CONFIG_BYTES) return nothing;
    return outlineSchema.parse(JSON.parse(new TextDecoder().decode(await readFile(path))));
  } catch {
    return nothing;
  }
}

/** The options that a model has for a technique, which fine-tuning keeps unless it is given others. */
export const optionsIn = async (model: string | undefined, technique: string) =>
  (await outlineOf(model)).techniques.find(({ name }) => name === technique)?.options;
