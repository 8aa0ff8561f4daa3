import { readFile, realpath, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { HonyakuError, onFile } from '@honyaku/common';

const MEGABYTE = 2 ** 20;
/** The most bytes in a file of a model. The larger is about the most that Node reads at once. */
export const SIZE_LIMITS = { text: 64 * MEGABYTE, weights: 2047 * MEGABYTE };

export function checkSize(name: string, bytes: number, limit: number): void {
  if (bytes <= limit) return;
  throw new HonyakuError('model', `${name} is over the limit of ${limit / MEGABYTE} MB; use a smaller model.`);
}

/**
 * Reads a file of a folder that may have come from a stranger. Links may lead only within the folder, or into one of
 * the real paths `alsoInside`; and a pipe or a device, which might never end, is refused.
 */
export function readInside(folder: string, name: string, limit: number, alsoInside: string[] = []): Promise<Buffer> {
  const path = join(folder, name);
  return onFile('read', path, async () => {
    const real = await realpath(path);
    if (![await realpath(folder), ...alsoInside].some((root) => real.startsWith(join(root, sep)))) {
      const cure = 'if you trust what it leads to, put a copy in its place';
      throw new HonyakuError('model', `${path} is a link that leads out of the model folder; ${cure}.`);
    }
    const status = await stat(real);
    if (!status.isFile()) throw new HonyakuError('model', `${path} is not a plain file; copy the whole folder again.`);
    checkSize(path, status.size, limit);
    return readFile(real);
  });
}
