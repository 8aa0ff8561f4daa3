import { readLines } from '@honyaku/common/lines';
import { readParallel, type ParallelRecord } from '@honyaku/corpus';
import { dataFile } from '../test-support.js';

async function readColumns(name: string, source: number, target: number): Promise<ParallelRecord[]> {
  const rows = (await readLines(dataFile(name))).map((line) => line.split('\t'));
  return rows.map((cells) => ({ source: cells[source], target: cells[target] }));
}

export const tanakaFiles = (part: string, suffix = '') => ({
  source: dataFile(`tanaka/${part}.ja${suffix}`),
  target: dataFile(`tanaka/${part}.en${suffix}`),
});

/** Japanese-English training sets. */
export const corpora = {
  /** Short sentences, already split into words. */
  tanaka: () => readParallel(tanakaFiles('train', '.gz')),
  /** Long, raw sentences. */
  kyoto: async () => (await readColumns('kyoto/train.tsv.gz', 2, 3)).slice(1),
};
