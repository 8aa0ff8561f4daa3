import { HonyakuError } from '@honyaku/common';
import type { z } from 'zod';
import { parseOptions } from '../../parse-options.js';
import { SIZE_LIMITS } from '../../storage/read-inside.js';
import type { Repository } from '../repository.js';

const LFS_POINTER = 'version https://git-lfs';

/** The first of the files that the repository has. */
export async function readFirst(repository: Repository, names: string[], limit = SIZE_LIMITS.text) {
  for (const name of names) {
    const bytes = await repository.read(name, limit);
    if (!bytes) continue;
    const path = `${repository.name}/${name}`;
    if (bytes.toString('latin1', 0, LFS_POINTER.length) !== LFS_POINTER) return { path, bytes };
    throw new HonyakuError('model', `${path} is only a Git LFS pointer; run "git lfs pull" there.`);
  }
  const cure = 'name a whole Marian model, as Hugging Face transformers saves it with its tokenizer';
  throw new HonyakuError('model', `${repository.name} has no ${names.join(' or ')}; ${cure}.`);
}

export function parseJson<Schema extends z.ZodType>(schema: Schema, { path, bytes }: { path: string; bytes: Buffer }) {
  let value: unknown;
  try {
    value = JSON.parse(new TextDecoder().decode(bytes));
  } catch (cause) {
    throw new HonyakuError('model', `${path} is not JSON; download it again.`, { cause });
  }
  return parseOptions(schema, value, (key) => `Cannot use ${path}${key && `: ${key.replace(/\s/g, ' ')}`}`, 'model');
}
