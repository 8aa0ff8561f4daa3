import { createHash, hash } from 'node:crypto';
import { createReadStream, existsSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { HonyakuError, onFile } from '@honyaku/common';

/** What a model folder holds besides the record of its training. */
const MODEL_FILE = /^(config\.json|[\w-]*tokenizer\.json|model\.safetensors|techniques[\\/].+)$/;

export const isFile = (path: string) => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;

export const hashJson = (value: unknown) => hash('sha256', JSON.stringify(value));

export async function hashFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  await onFile('read', path, () => pipeline(createReadStream(path), hash));
  return hash.digest('hex');
}

export const hashShortlist = async (folder?: string) => folder && hashFile(join(folder, 'shortlist.json'));

/** Of the records and not the bytes, so that compressing a corpus, or saving it another way, changes nothing. */
export async function hashRecords(records: Iterable<object> | AsyncIterable<object>): Promise<string> {
  const hash = createHash('sha256');
  for await (const record of records) hash.update(JSON.stringify(record));
  return hash.digest('hex');
}

export async function modelFiles(folder: string): Promise<string[]> {
  const names = await onFile('read', folder, () => readdir(folder, { recursive: true }));
  const paths = names.filter((name) => MODEL_FILE.test(name)).map((name) => join(folder, name));
  return paths.filter(isFile).sort();
}

export async function hashModel(folder: string): Promise<string> {
  return hashJson(await Promise.all((await modelFiles(folder)).map(hashFile)));
}

/** A file, one of our models, or all the files of another folder. A name on the hub stands for itself. */
export async function hashWhatever(name: string): Promise<string> {
  if (isFile(name)) return hashFile(name);
  if (!existsSync(name)) return name;
  if (isFile(join(name, 'model.safetensors')) && !existsSync(join(name, 'onnx'))) return hashModel(name);
  const names = await onFile('read', name, () => readdir(name, { recursive: true }));
  const paths = names.filter((inner) => !inner.startsWith('.')).map((inner) => join(name, inner));
  return hashJson(await Promise.all(paths.filter(isFile).sort().map(hashFile)));
}

/**
 * Files are hashed at the start, and may be trained on days later. The function returned refuses any that have changed
 * since this call, whose model would be filed under the old content.
 */
export function guardAgainstChange(paths: string[]): () => void {
  const stampOf = (path: string) => isFile(path) && `${statSync(path).size} ${statSync(path).mtimeMs}`;
  const stamps = paths.map(stampOf);
  return () => {
    const changed = paths.find((path, index) => stampOf(path) !== stamps[index]);
    if (changed) throw new HonyakuError('input', `${changed} changed while the experiment ran; run it again.`);
  };
}
