import { writeFileSync } from 'node:fs';
import { readLines } from '@honyaku/common/lines';
import { readParallel, type ParallelFiles, type ParallelRecord } from '@honyaku/corpus';
import { dataFile } from '../test-support.js';

async function readColumns(name: string, source: number, target: number): Promise<ParallelRecord[]> {
  const rows = (await readLines(dataFile(name))).map((line) => line.split('\t'));
  return rows.map((cells) => ({ source: cells[source], target: cells[target] }));
}

export const tanakaFiles = (part: string, suffix = '') => ({
  source: dataFile(`tanaka/${part}.ja${suffix}`),
  target: dataFile(`tanaka/${part}.en${suffix}`),
});

export function writeParallel(prefix: string, records: ParallelRecord[], flag = 'w'): ParallelFiles {
  const files = { source: `${prefix}.ja`, target: `${prefix}.en` };
  for (const side of ['source', 'target'] as const) {
    writeFileSync(files[side], records.map((record) => `${record[side]}\n`).join(''), { flag });
  }
  return files;
}

/** Japanese-English training sets. */
export const corpora = {
  /** Short sentences, already split into words. */
  tanaka: () => readParallel(tanakaFiles('train', '.gz')),
  /** Long, raw sentences. */
  kyoto: async () => (await readColumns('kyoto/train.tsv.gz', 2, 3)).slice(1),
  /** Short, raw sentences. */
  tatoeba: () => readColumns('tatoeba/en-ja.tsv.gz', 1, 0),
};
