import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { HonyakuError, isHonyakuError, onFile } from '@honyaku/common';
import { checkOutputs, writeTogether } from './output-files.js';
import type { PublicCorpus, PublicFile } from './public-corpora.js';

const HOST = 'https://raw.githubusercontent.com';
/** Far above any file in the list, so that a wrong server cannot fill the memory. */
const MAX_BYTES = 64 * 2 ** 20;
const TIMEOUT_MS = 5 * 60_000;

export interface DownloadOptions {
  /** The corpus gets a folder of its own in this one. */
  out: string;
  /** An address that serves the same paths as raw.githubusercontent.com. */
  mirror?: string;
  /** Whether a file with other content may be replaced. */
  overwrite?: boolean;
  onFile?: (path: string, fetched: boolean) => void;
}

const unzipped = (bytes: Buffer, name: string) =>
  name.endsWith('.gz') ? gunzipSync(bytes, { maxOutputLength: MAX_BYTES }) : bytes;
const matches = (text: Buffer, { sha256 }: PublicFile) => hash('sha256', text) === sha256;

async function fetchText(url: string): Promise<Buffer> {
  const failure = (cause: string) =>
    new HonyakuError('file', `Cannot fetch ${url}: ${cause}; try again, or name a "mirror".`);
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (!response.ok) throw failure(`the server answers ${response.status}`);
    const chunks = [];
    let size = 0;
    for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
      if ((size += chunk.length) > MAX_BYTES) throw failure('the server sends far more than the file holds');
      chunks.push(chunk);
    }
    return unzipped(Buffer.concat(chunks), url);
  } catch (error) {
    if (isHonyakuError(error)) throw error;
    const { message, cause } = error as Error & { cause?: { message?: string; code?: string } };
    throw failure((cause?.message || cause?.code || message).split('\n')[0]);
  }
}

async function isInPlace(path: string, file: PublicFile): Promise<boolean> {
  if (!existsSync(path)) return false;
  const bytes = await onFile('read', path, () => readFile(path));
  try {
    return matches(unzipped(bytes, path), file);
  } catch {
    return false;
  }
}

/** Fetches the files of a corpus that are not there yet. A file is written only if its checksum is right. */
export async function downloadCorpus(corpus: PublicCorpus, options: DownloadOptions): Promise<void> {
  const host = (options.mirror ?? HOST).replace(/\/$/, '');
  const safeguards = { inputs: [], overwrite: options.overwrite };
  for (const file of corpus.files) {
    const path = join(options.out, corpus.name, file.name);
    const isMissing = !(await isInPlace(path, file));
    if (isMissing) {
      await checkOutputs([path], safeguards);
      const urls = file.parts.map((part) => `${host}/${corpus.repository}/${part}`);
      const text = Buffer.concat(await Promise.all(urls.map(fetchText)));
      if (!matches(text, file)) {
        const cure = 'it was not saved; try again, or name another "mirror"';
        throw new HonyakuError('file', `What ${urls[0]} gave for ${path} has the wrong checksum, so ${cure}.`);
      }
      await writeTogether([path], safeguards, (append) => append(path, text));
    }
    options.onFile?.(path, isMissing);
  }
}
