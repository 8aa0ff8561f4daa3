import { HonyakuError } from '@honyaku/common';
import { streamLines } from '@honyaku/common/lines';
import type { ParallelRecord } from './types.js';

/** Paths of two UTF-8 files, plain or gzip, whose lines translate each other. */
export interface ParallelFiles {
  source: string;
  target: string;
}

const isBlank = (line: string) => line.trim() === '';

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

  /** Reads to the end, and tells whether the lines left unpaired are all blank. */
  async skipRest(): Promise<boolean> {
    let allBlank = true;
    while (await this.refill()) allBlank = this.waiting.splice(0).every(isBlank) && allBlank;
    return allBlank;
  }

  async close(): Promise<void> {
    await this.groups.return(undefined);
  }

  describe(): string {
    return `${this.path} has ${this.linesRead} ${this.linesRead === 1 ? 'line' : 'lines'}`;
  }
}

function checkLengths(source: Side, target: Side, onlyPadded: boolean): void {
  if (source.linesRead !== target.linesRead && !onlyPadded) {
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
  let lastWithText: ParallelRecord | undefined;
  try {
    while ((await source.refill()) && (await target.refill())) {
      const count = Math.min(source.waiting.length, target.waiting.length);
      const targets = target.waiting.splice(0, count);
      const records = source.waiting.splice(0, count).map((line, i) => ({ source: line, target: targets[i] }));
      lastWithText = records.findLast((record) => !isBlank(record.source + record.target)) ?? lastWithText;
      yield records;
    }
    const restIsBlank = [await source.skipRest(), await target.skipRest()].every(Boolean);
    // Blank lines at the end of one file are harmless only if the text of both ends on the same line.
    const endTogether = lastWithText !== undefined && !isBlank(lastWithText.source) && !isBlank(lastWithText.target);
    checkLengths(source, target, restIsBlank && endTogether);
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
