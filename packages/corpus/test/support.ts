import { readCorpus } from '@honyaku/corpus';
import { scratchFile } from '../../common/test/support.js';

export const readAs = (name, content, options = {}) => readCorpus({ file: scratchFile(name, content), ...options });

export const pairsOf = (records) => records.map(({ source, target }) => [source, target]);

/** A corpus of these records, as one file. */
export const corpusOf = (records, name = 'corpus.jsonl') => ({
  file: scratchFile(name, records.map((record) => `${JSON.stringify(record)}\n`).join('')),
});

export async function collect(records) {
  const all = [];
  for await (const record of records) all.push(record);
  return all;
}
