import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { onFile } from '@honyaku/common';
import { KeptStep } from './kept-step.js';
import { sha256 } from './safetensors.js';

const CHECKSUM = 'checksum';
const KEPT_DAYS = 14;
/** An entry, or one in the making. Nothing else in the cache's folder is ever deleted. */
const ENTRY = /^[a-z-]+-[0-9a-f]{64}(\.\w{6})?$/;
/** A kept step has a shorter hash in its name, so it never passes for an entry that may be dropped. */
const KEPT_DIGITS = 16;

const keyOf = (inputs: unknown) => sha256([JSON.stringify(inputs)]);

export { defaultCacheFolder } from '@honyaku/common/hub';

async function checksumOf(folder: string): Promise<string> {
  const hash = createHash('sha256');
  for (const name of (await readdir(folder)).filter((name) => name !== CHECKSUM).sort()) {
    await pipeline(createReadStream(join(folder, name)), hash.update(name), { end: false });
  }
  return hash.digest('hex');
}

async function isWhole(folder: string): Promise<boolean> {
  const stored = await readFile(join(folder, CHECKSUM), 'utf8').catch(() => undefined);
  return stored !== undefined && stored === (await checksumOf(folder));
}

/** Keeps the results of slow steps, each under a hash of all that it depends on. Processes may share one. */
export class StepCache {
  constructor(readonly folder: string) {}

  /**
   * The folder of a step's files, which `make` writes unless they are there already.
   * `inputs` is JSON that holds everything the result depends on, with hashes standing for large things.
   */
  async step(name: string, inputs: unknown, make: (folder: string) => Promise<void>): Promise<string> {
    const entry = join(this.folder, `${name}-${keyOf(inputs)}`);
    return onFile('write', `the cache ${this.folder}`, async () => {
      // An entry appears whole or not at all, so one that is there and fails its check was damaged later.
      if (existsSync(entry) && !(await isWhole(entry))) await rm(entry, { recursive: true, force: true });
      if (existsSync(entry)) await utimes(entry, new Date(), new Date());
      else await this.build(entry, make);
      return entry;
    });
  }

  /** A step that costs too much to lose, such as a training. The cache never deletes it, finished or not. */
  kept<Result>(name: string, inputs: unknown): KeptStep<Result> {
    return new KeptStep(join(this.folder, `${name}-${keyOf(inputs).slice(0, KEPT_DIGITS)}`));
  }

  private async build(entry: string, make: (folder: string) => Promise<void>): Promise<void> {
    await mkdir(this.folder, { recursive: true });
    await this.dropUnused();
    // Only its owner can open such a folder, which matters because an entry may hold a private corpus.
    const draft = await mkdtemp(`${entry}.`);
    try {
      await make(draft);
      await writeFile(join(draft, CHECKSUM), await checksumOf(draft));
      await rename(draft, entry).catch((error) => {
        // Another process may have finished the same step first.
        if (!existsSync(entry)) throw error;
      });
    } finally {
      await rm(draft, { recursive: true, force: true });
    }
  }

  private async dropUnused(): Promise<void> {
    for (const name of (await readdir(this.folder)).filter((name) => ENTRY.test(name))) {
      const status = await stat(join(this.folder, name)).catch(() => undefined);
      const days = (Date.now() - (status?.mtimeMs ?? Infinity)) / 86_400_000;
      if (days > KEPT_DAYS) await rm(join(this.folder, name), { recursive: true, force: true });
    }
  }
}
