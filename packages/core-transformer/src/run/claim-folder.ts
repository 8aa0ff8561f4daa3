import { existsSync } from 'node:fs';
import { readdir, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { HonyakuError, onFile } from '@honyaku/common';
import { PARTIAL, readWhole } from '../storage/files.js';
import { tryToLock } from '../storage/lock.js';
import { MODEL_ENTRIES } from '../storage/model-folder.js';

export const METRICS = 'metrics.jsonl';
export const TENSORBOARD = 'tensorboard';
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
  return [...MODEL_ENTRIES, METRICS, TENSORBOARD].find((name) => existsSync(join(out, name)));
}

export async function checkNothingInTheWay(out: string): Promise<void> {
  const taken = await fileInTheWay(out);
  if (taken === undefined) return;
  throw new HonyakuError(
    'training',
    `${out} already holds "${taken}", which training would replace; ${CHOOSE_ANOTHER}.`,
  );
}

/** Makes sure that `out` is free or holds a run, and locks it. */
export async function claimFolder(out: string): Promise<FileHandle> {
  await checkNothingInTheWay(out);
  const lock = await onFile('write', out, () => tryToLock(join(out, TRAINING, LOCK)));
  if (lock) return lock;
  throw new HonyakuError('training', `Another run is writing to ${out}; wait for it, or ${CHOOSE_ANOTHER}.`);
}
