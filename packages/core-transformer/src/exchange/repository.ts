import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { HonyakuError } from '@honyaku/common';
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

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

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

function openHub(name: string, { revision = 'main', onDownload }: HubOptions): Repository {
  const { HF_ENDPOINT, HF_TOKEN } = process.env;
  const hub = (HF_ENDPOINT || 'https://huggingface.co').replace(/\/$/, '');
  // `fetch` drops this header when it is redirected to another host.
  const headers = HF_TOKEN ? { authorization: `Bearer ${HF_TOKEN.trim()}` } : undefined;
  const download = async (file: string, limit: number) => {
    const response = await fetch(`${hub}/${name}/resolve/${encodeURIComponent(revision)}/${file}`, { headers });
    if (response.ok) {
      onDownload?.(file);
      return readBody(response, `${name}/${file}`, limit);
    }
    await response.body?.cancel();
    if (response.status === 404 && file !== 'config.json') return undefined;
    const cure =
      response.status < 429 ? 'check the name and revision, or set HF_TOKEN if it is private' : 'try again later';
    throw new HonyakuError(
      'file',
      `${name} is no folder, and ${hub} refuses its ${file} (${response.status}); ${cure}.`,
    );
  };
  const read: Repository['read'] = (file, limit) =>
    download(file, limit).catch((error: Error) => {
      if (error instanceof HonyakuError) throw error;
      const problem = ((error.cause as Error | undefined) ?? error).message.split('\n')[0];
      const cure = 'try again, or download the model another way and name its folder';
      throw new HonyakuError('file', `Cannot download ${name}/${file} from ${hub} (${problem}); ${cure}.`, {
        cause: error,
      });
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
