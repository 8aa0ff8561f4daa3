import { existsSync, readFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { explainFileError, onFile } from '@honyaku/common';
import { writeWhole } from './files.js';
import { whileLocked } from './lock.js';

const RESULT = 'step.json';

/** A step that is made in its own folder, so that work cut short by a kill is still there to go on from. */
export class KeptStep<Result> {
  constructor(readonly folder: string) {}

  /** What `make` returned, once it has. */
  result(): Result | undefined {
    const path = join(this.folder, RESULT);
    try {
      return existsSync(path) ? (JSON.parse(readFileSync(path, 'utf8')) as Result) : undefined;
    } catch (error) {
      // A damaged record only makes the step unfinished, and `make` finds whatever else is there.
      if (error instanceof SyntaxError) return undefined;
      throw explainFileError(error, 'read', path);
    }
  }

  /**
   * `make` returns JSON. It must cope with whatever an earlier call left in the folder. One process at a time makes a
   * step, and only if it is not done by then. False if another is at it, and `wait` is off.
   */
  run(
    make: (folder: string) => Promise<Result>,
    { wait = true, isDone = () => this.result() !== undefined } = {},
  ): Promise<boolean> {
    const work = async () => {
      if (isDone()) return;
      await mkdir(this.folder, { recursive: true });
      await writeWhole(join(this.folder, RESULT), `${JSON.stringify(await make(this.folder), null, 2)}\n`);
    };
    const lock = join(dirname(this.folder), 'locks', basename(this.folder));
    return onFile('write', this.folder, () => whileLocked(lock, work, wait));
  }
}
