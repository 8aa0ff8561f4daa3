import { HonyakuError } from '@honyaku/common';
import { streamLines } from '@honyaku/common/lines';
import type { ParallelRecord } from './types.js';

/** Paths of two UTF-8 files, plain or gzip, whose lines translate each other. */
export interface ParallelFiles {
  source: string;
  target: string;
}

/** One file, with the lines that have been read and not yet paired. */
class Side {
  waiting: string[] = [];
  linesRead = 0;
  private readonly groups: AsyncGenerator<string[]>;

  constructor(readonly path: string) {
    this.groups = streamLines(path);
  }

  /** False at the end of the file. */
  async refill(): Promise<boolean> {
    if (this.waiting.length > 0) return true;
    const next = await this.groups.next();
    if (next.done) return false;
    this.waiting = next.value;
    this.linesRead += next.value.length;
    return true;
  }

  async skipRest(): Promise<void> {
    for await (const lines of this.groups) this.linesRead += lines.length;
  }

  async close(): Promise<void> {
    await this.groups.return(undefined);
  }

  describe(): string {
    return `${this.path} has ${this.linesRead} ${this.linesRead === 1 ? 'line' : 'lines'}`;
  }
}

function checkLengths(source: Side, target: Side): void {
  if (source.linesRead !== target.linesRead) {
    const unpaired = Math.min(source.linesRead, target.linesRead) + 1;
    throw new HonyakuError(
      'input',
      `${source.describe()} but ${target.describe()}, so line ${unpaired} has no partner; give two files whose lines translate each other one for one, blank lines included.`,
    );
  }
  if (source.linesRead === 0) {
    throw new HonyakuError('input', `${source.path} and ${target.path} are empty; put one sentence on each line.`);
  }
}

async function* streamGroups(files: ParallelFiles): AsyncGenerator<ParallelRecord[]> {
  const source = new Side(files.source);
  const target = new Side(files.target);
  try {
    while ((await source.refill()) && (await target.refill())) {
      const count = Math.min(source.waiting.length, target.waiting.length);
      const targets = target.waiting.splice(0, count);
      yield source.waiting.splice(0, count).map((line, i) => ({ source: line, target: targets[i] }));
    }
    await source.skipRest();
    await target.skipRest();
    checkLengths(source, target);
  } finally {
    await Promise.all([source.close(), target.close()]);
  }
}

/**
 * One record for each line, blank ones included, in bounded memory. Unequal sides only show at the end, so read to the
 * end before relying on any record.
 */
export async function* streamParallel(files: ParallelFiles): AsyncGenerator<ParallelRecord> {
  for await (const records of streamGroups(files)) yield* records;
}

/** One record for each line, blank ones included, so that a record's index plus 1 is its line number. */
export async function readParallel(files: ParallelFiles): Promise<ParallelRecord[]> {
  const groups: ParallelRecord[][] = [];
  for await (const records of streamGroups(files)) groups.push(records);
  return groups.flat();
}
