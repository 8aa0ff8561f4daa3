import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { HonyakuError } from '@honyaku/common';
import { fromHub, HUB_NAME } from '@honyaku/common/hub';
import { checkSize, readInside } from '../storage/read-inside.js';

/** Someone else's model files, in a folder or on a hub. */
export interface Repository {
  /** What to call it in a message. */
  name: string;
  /** Nothing, if there is no such file. */
  read(file: string, limit: number): Promise<Buffer | undefined>;
}

export interface HubOptions {
  /** A branch, tag or commit. The default is `main`. */
  revision?: string;
  /** Called as each file starts to arrive. */
  onDownload?: (file: string) => void;
}

/** In Hugging Face's cache, the files of `models--A--B/snapshots/COMMIT` link to that model's blobs, or to shared ones. */
function cacheBlobs(folder: string): string[] {
  const model = dirname(dirname(folder));
  const isSnapshot = basename(dirname(folder)) === 'snapshots' && basename(model).startsWith('models--');
  return isSnapshot ? [join(model, 'blobs'), join(dirname(model), 'blobs')] : [];
}

async function openFolder(folder: string): Promise<Repository> {
  const blobs = cacheBlobs(await realpath(folder));
  return {
    name: folder,
    read: async (file, limit) => (existsSync(join(folder, file)) ? readInside(folder, file, limit, blobs) : undefined),
  };
}

async function readBody({ body, headers }: Response, name: string, limit: number): Promise<Buffer> {
  checkSize(name, Number(headers.get('content-length')), limit);
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    checkSize(name, (bytes += chunk.length), limit);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function openHub(name: string, { revision, onDownload }: HubOptions): Repository {
  const read: Repository['read'] = (file, limit) =>
    fromHub({ name, revision, file }, (response) => {
      onDownload?.(file);
      return readBody(response, `${name}/${file}`, limit);
    });
  return { name, read };
}

/** A folder if there is one of that name, and else a model on the hub. */
export async function openRepository(name: string, options: HubOptions): Promise<Repository> {
  const isFolder = existsSync(name);
  if (isFolder && options.revision !== undefined) {
    throw new HonyakuError('option', `${name} is a folder, and has no revisions; leave out the revision.`);
  }
  if (isFolder) return openFolder(name);
  if (HUB_NAME.test(name)) return openHub(name, options);
  throw new HonyakuError(
    'file',
    `${name} does not exist; name a folder, or a model such as Helsinki-NLP/opus-mt-ja-en.`,
  );
}
