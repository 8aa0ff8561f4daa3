import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { onFile } from '@honyaku/common';

export const PARTIAL = '.partial';

export function readWhole(path: string): Promise<Buffer> {
  return onFile('read', path, () => readFile(path));
}

/** Writes beside the path, then renames: a kill or a full disk leaves the old file whole. */
export function writeWhole(path: string, content: string | Uint8Array | Uint8Array[]): Promise<void> {
  return onFile('write', path, async () => {
    await mkdir(dirname(path), { recursive: true });
    try {
      await writeFile(path + PARTIAL, content, { flush: true });
      await rename(path + PARTIAL, path);
    } finally {
      await rm(path + PARTIAL, { force: true });
    }
  });
}
