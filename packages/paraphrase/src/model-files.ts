import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { HonyakuError, onFile } from '@honyaku/common';
import { defaultCacheFolder, fromHub, HUB_NAME } from '@honyaku/common/hub';

export interface DownloadOptions {
  /** Called as each file starts to arrive from the hub. */
  onDownload?: (file: string) => void;
}

export interface ModelFiles {
  name: string;
  /** The path of the first of these files that the model has. */
  find(...files: string[]): Promise<string | undefined>;
  /** The same, but the hub is not asked again for a file that it lacks. */
  findOptional(file: string): Promise<string | undefined>;
}

function save(path: string, content: string | AsyncIterable<Uint8Array>): Promise<void> {
  // Another process may be fetching the same file, and a kill must leave no part of one under its name.
  const partial = `${path}.${randomUUID()}.partial`;
  return onFile('write', path, async () => {
    await mkdir(dirname(path), { recursive: true });
    try {
      await writeFile(partial, content);
      await rename(partial, path);
    } finally {
      await rm(partial, { force: true });
    }
  });
}

/** A folder if there is one of that name, and else a model on the Hugging Face hub, whose files are fetched once. */
export function modelFiles(name: string, { onDownload }: DownloadOptions): ModelFiles {
  const isFolder = existsSync(name);
  if (!isFolder && !HUB_NAME.test(name)) {
    throw new HonyakuError('file', `${name} does not exist; check the path, or name a hub model as owner/model.`);
  }
  const folder = isFolder ? name : join(defaultCacheFolder(), 'hub', name);
  async function find(...files: string[]): Promise<string | undefined> {
    // What is here wins, so that a model that has run once runs offline.
    const present = () => files.map((file) => join(folder, file)).find((path) => existsSync(path));
    for (const file of files) {
      if (isFolder || present()) break;
      await fromHub({ name, file }, (response) => {
        onDownload?.(`${name}/${file}`);
        return save(join(folder, file), response.body ?? '');
      });
    }
    return present();
  }
  async function findOptional(file: string): Promise<string | undefined> {
    const note = join(folder, `${file}.absent`);
    const path = existsSync(note) ? undefined : await find(file);
    if (!path && !isFolder && !existsSync(note)) await save(note, '');
    return path;
  }
  return { name, find, findOptional };
}
