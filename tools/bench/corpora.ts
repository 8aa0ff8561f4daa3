import { writeFileSync } from 'node:fs';
import { readCorpus, readParallel, type ParallelFiles, type ParallelRecord } from '@honyaku/corpus';
import { dataFile } from '../test-support.js';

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
  kyoto: () => readCorpus({ file: dataFile('kyoto/train.tsv.gz') }, 'ja-en'),
  /** Short, raw sentences. */
  tatoeba: () => readCorpus({ file: dataFile('tatoeba/en-ja.tsv.gz'), columns: { source: 2, target: 1 } }),
};
