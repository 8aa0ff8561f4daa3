import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { HonyakuError } from '@honyaku/common';
import { openRepository, parseJson, StepCache, type Repository } from '@honyaku/core-transformer';
import { z } from 'zod';

const MAX_JSON_BYTES = 2 ** 27;

const id = z.int().min(0);

export const configSchema = z.looseObject({
  model_type: z.enum(['m2m_100', 'mbart', 'marian'], 'only M2M-100, NLLB, mBART and Marian models are supported'),
  vocab_size: id.max(2 ** 20),
  max_position_embeddings: z.int().min(8),
  pad_token_id: id,
  eos_token_id: id,
});

export type ModelConfig = z.output<typeof configSchema>;

/** A folder, or a model on the hub whose small files are kept, so that it loads again with no network. */
export async function openFiles(name: string, revision: string | undefined, cache: string): Promise<Repository> {
  const repository = await openRepository(name, { revision });
  if (existsSync(name)) return repository;
  async function read(file: string, limit: number) {
    const folder = await new StepCache(cache).step('hub-file', { name, revision, file }, async (draft) => {
      const bytes = await repository.read(file, limit);
      if (bytes) await writeFile(join(draft, file), bytes);
    });
    return existsSync(join(folder, file)) ? readFile(join(folder, file)) : undefined;
  }
  return { name, read };
}

export async function readJson<Schema extends z.ZodType>(repository: Repository, file: string, schema: Schema) {
  const bytes = await repository.read(file, MAX_JSON_BYTES);
  if (bytes) return parseJson(schema, { path: `${repository.name}/${file}`, bytes });
  const cure = 'name a model that was converted for Transformers.js, such as Xenova/m2m100_418M';
  throw new HonyakuError('model', `${repository.name} has no ${file}; ${cure}.`);
}
