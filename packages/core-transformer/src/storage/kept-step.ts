import { existsSync, readFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { explainFileError, onFile } from '@honyaku/common';
import { writeWhole } from './files.js';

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

  /** `make` returns JSON. It must cope with whatever an earlier call left in the folder. */
  async run(make: (folder: string) => Promise<Result>): Promise<void> {
    await onFile('write', this.folder, async () => {
      await mkdir(this.folder, { recursive: true });
      await writeWhole(join(this.folder, RESULT), `${JSON.stringify(await make(this.folder), null, 2)}\n`);
    });
  }
}
