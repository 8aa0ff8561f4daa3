import { existsSync } from 'node:fs';
import { readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { HonyakuError, onFile } from '@honyaku/common';
import { PARTIAL } from '../storage/files.js';

/** Fills a folder that is new or empty. The files go into a draft first, so that after a failure it can be run again. */
export function fillNewFolder<Result>(out: string, fill: (draft: string) => Promise<Result>): Promise<Result> {
  const draft = join(out, PARTIAL);
  const dropDraft = () => rm(draft, { recursive: true, force: true });
  return onFile('write', out, async () => {
    const taken = (existsSync(out) ? await readdir(out) : []).find((name) => name !== PARTIAL);
    if (taken !== undefined)
      throw new HonyakuError('file', `${out} already holds ${JSON.stringify(taken)}; choose a new or empty folder.`);
    await dropDraft();
    try {
      const result = await fill(draft);
      for (const name of await readdir(draft)) await rename(join(draft, name), join(out, name));
      return result;
    } finally {
      await dropDraft();
    }
  });
}
