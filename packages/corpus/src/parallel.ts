import { HonyakuError } from '@honyaku/common';
import { streamLines } from '@honyaku/common/lines';
import type { ParallelRecord } from './types.js';

/** Paths of two files, plain or gzip, whose lines translate each other. */
export interface ParallelFiles {
  source: string;
  target: string;
  /** A third file, with the id of each line's document. */
  documents?: string;
  /** The default is UTF-8. */
  encoding?: string;
}

const isBlank = (line: string) => line.trim() === '';

/** One file, with the lines that have been read and not yet paired. */
class Side {
  waiting: string[] = [];
  linesRead = 0;
  private readonly groups: AsyncGenerator<string[]>;

  constructor(
    readonly path: string,
    encoding = 'utf-8',
  ) {
    this.groups = streamLines(path, encoding);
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

/** Gives each record the next id. A blank one means that the line is in no document. */
async function addDocuments(records: ParallelRecord[], ids: Side): Promise<void> {
  for (let done = 0; done < records.length && (await ids.refill());) {
    for (const line of ids.waiting.splice(0, records.length - done)) {
      const record = records[done++];
      if (!isBlank(line)) record.document = line.trim();
    }
  }
}

export async function* parallelGroups(files: ParallelFiles): AsyncGenerator<ParallelRecord[]> {
  const source = new Side(files.source, files.encoding);
  const target = new Side(files.target, files.encoding);
  const ids = files.documents === undefined ? undefined : new Side(files.documents, files.encoding);
  let [paired, linesWithText] = [0, 0];
  let lastWithText: ParallelRecord | undefined;
  try {
    while ((await source.refill()) && (await target.refill())) {
      const count = Math.min(source.waiting.length, target.waiting.length);
      const targets = target.waiting.splice(0, count);
      const records = source.waiting.splice(0, count).map((line, i) => ({ source: line, target: targets[i] }));
      const last = records.findLastIndex((record) => !isBlank(record.source + record.target));
      if (last >= 0) [lastWithText, linesWithText] = [records[last], paired + last + 1];
      paired += count;
      if (ids) await addDocuments(records, ids);
      yield records;
    }
    const restIsBlank = [await source.skipRest(), await target.skipRest()].every(Boolean);
    // Blank lines at the end of one file are harmless only if the text of both ends on the same line.
    const endTogether = lastWithText !== undefined && !isBlank(lastWithText.source) && !isBlank(lastWithText.target);
    checkLengths(source, target, restIsBlank && endTogether);
    if (ids && !((await ids.skipRest()) && ids.linesRead >= linesWithText)) {
      throw new HonyakuError(
        'input',
        `${source.describe()} but ${ids.describe()}; give one document id for each line.`,
      );
    }
  } finally {
    await Promise.all([source.close(), target.close(), ids?.close()]);
  }
}

/**
 * One record for each line, blank ones included, in bounded memory. Unequal sides only show at the end, so read to the
 * end before relying on any record.
 */
export async function* streamParallel(files: ParallelFiles): AsyncGenerator<ParallelRecord> {
  for await (const records of parallelGroups(files)) yield* records;
}

/** One record for each line, blank ones included, so that a record's index plus 1 is its line number. */
export async function readParallel(files: ParallelFiles): Promise<ParallelRecord[]> {
  return (await Array.fromAsync(parallelGroups(files))).flat();
}
