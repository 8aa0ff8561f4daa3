import { HonyakuError } from '@honyaku/common';
import { readLocation } from '../formats/index.js';
import type { Groups } from '../formats/record.js';
import { labelOf } from '../paths.js';
import type { Corpus } from '../schema.js';
import type { ParallelRecord } from '../types.js';
import { keeping } from './gaps.js';
import { looseText } from './loose-text.js';
import { measure, rulesOf, type Reason } from './rules.js';
import { TextTable } from './text-table.js';

async function excludedSentences({ filter, languages }: Corpus): Promise<TextTable | undefined> {
  if (!filter?.exclude?.length) return undefined;
  const sentences = new TextTable();
  for (const location of filter.exclude) {
    for await (const records of readLocation({ ...location, languages: location.languages ?? languages })) {
      for (const { source, target } of records) [source, target].forEach((text) => sentences.add(looseText(text)));
    }
  }
  return sentences;
}

/** Told of each pair that is dropped, with the first rule that it breaks and its number, from 1. */
type OnDrop = (record: ParallelRecord, reason: Reason, pair: number) => void;

/** Gives a function that filters one pass over the corpus. */
export async function prepareFilter(corpus: Corpus): Promise<(groups: Groups, onDrop?: OnDrop) => Groups> {
  const excluded = await excludedSentences(corpus);
  return async function* (groups, onDrop) {
    const rules = rulesOf(corpus, excluded);
    const reasons = new Set<Reason>();
    let [read, kept] = [0, 0];
    const keep = keeping((record) => {
      const pair = measure(record);
      read++;
      for (const rule of rules) {
        const reason = rule(pair);
        if (!reason) continue;
        reasons.add(reason);
        onDrop?.(record, reason, read);
        return false;
      }
      kept++;
      return true;
    });
    for await (const records of groups) yield keep(records);
    if (kept > 0) return;
    const cure = 'check the filter, the fields that it names, and the order of the sides';
    throw new HonyakuError(
      'input',
      `${labelOf(corpus)}: the filter drops every pair (${[...reasons].join(', ')}); ${cure}.`,
    );
  };
}
