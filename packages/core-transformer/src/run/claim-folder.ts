// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- the library has no types of its own
/// <reference path="./fs-native-extensions.d.ts" />
import { existsSync } from 'node:fs';
import { mkdir, open, readdir, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { HonyakuError, onFile } from '@honyaku/common';
import { PARTIAL, readWhole } from '../storage/files.js';
import { MODEL_ENTRIES } from '../storage/model-folder.js';

export const METRICS = 'metrics.jsonl';
/** The folder for what only training needs. */
export const TRAINING = 'training';
export const RUN = 'run.json';
const LOCK = 'lock';

export const CHOOSE_ANOTHER = 'choose another --out';

/** The first of the user's own files that a run would write over. Others, such as a log, may stay beside the model. */
async function fileInTheWay(out: string): Promise<string | undefined> {
  const training = join(out, TRAINING);
  const inside = existsSync(training) ? await onFile('write', training, () => readdir(training)) : [];
  if (inside.includes(RUN))
    return (await readWhole(join(training, RUN))).includes('"formatVersion"') ? undefined : TRAINING;
  if (inside.some((name) => name !== LOCK && name !== RUN + PARTIAL)) return TRAINING;
  return [...MODEL_ENTRIES, METRICS].find((name) => existsSync(join(out, name)));
}

export async function checkNothingInTheWay(out: string): Promise<void> {
  const taken = await fileInTheWay(out);
  if (taken === undefined) return;
  throw new HonyakuError(
    'training',
    `${out} already holds "${taken}", which training would replace; ${CHOOSE_ANOTHER}.`,
  );
}

/** Makes sure that `out` is free or holds a run, and locks it. The system frees the lock however the process ends. */
export async function claimFolder(out: string): Promise<FileHandle> {
  await checkNothingInTheWay(out);
  // A native module, which those who only translate need not load. Its version is pinned: 1.6.0 crashes Node 20.
  const { tryLock } = await import('fs-native-extensions');
  const lock = await onFile('write', out, async () => {
    await mkdir(join(out, TRAINING), { recursive: true });
    return open(join(out, TRAINING, LOCK), 'a');
  });
  if (tryLock(lock.fd)) return lock;
  await lock.close();
  throw new HonyakuError('training', `Another run is writing to ${out}; wait for it, or ${CHOOSE_ANOTHER}.`);
}
