import { readFile } from 'node:fs/promises';
import { HonyakuError, onFile } from '@honyaku/common';
import type { z } from 'zod';
import type { ModelFiles } from '../model-files.js';

export async function requireFile(files: ModelFiles, ...names: string[]): Promise<string> {
  const path = await files.find(...names);
  if (path) return path;
  const cure = 'name a masked language model with its tokenizer, such as google-bert/bert-base-multilingual-cased';
  throw new HonyakuError('model', `${files.name} has no ${names.join(' or ')}; ${cure}.`);
}

export function damaged(path: string, cause: unknown): HonyakuError {
  const message = `${path} is damaged, or is not a masked language model's; download it again, or name another model.`;
  return new HonyakuError('model', message, { cause });
}

export async function readJson<Schema extends z.ZodType>(path: string, schema: Schema): Promise<z.output<Schema>> {
  const text = new TextDecoder().decode(await onFile('read', path, () => readFile(path)));
  try {
    return schema.parse(JSON.parse(text));
  } catch (cause) {
    throw damaged(path, cause);
  }
}
