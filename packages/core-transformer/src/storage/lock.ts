// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- the library has no types of its own
/// <reference path="./fs-native-extensions.d.ts" />
import { mkdir, open, type FileHandle } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';

const RETRY_MS = 200;

/** Undefined if another holds the lock. Closing the file frees it, and so does the system, however the process ends. */
export async function tryToLock(path: string): Promise<FileHandle | undefined> {
  // A native module, which those who only translate need not load.
  const { tryLock } = await import('fs-native-extensions');
  await mkdir(dirname(path), { recursive: true });
  const file = await open(path, 'a');
  if (tryLock(file.fd)) return file;
  await file.close();
  return undefined;
}

/** Does `work` under a lock. False if another holds that, unless told to `wait` for it. */
export async function whileLocked(path: string, work: () => Promise<void>, wait = true): Promise<boolean> {
  let lock;
  while (!(lock = await tryToLock(path))) {
    if (!wait) return false;
    await setTimeout(RETRY_MS);
  }
  await work().finally(() => lock.close());
  return true;
}
