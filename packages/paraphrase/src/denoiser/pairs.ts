import { HonyakuError, inGroups } from '@honyaku/common';
import type { ParallelRecord, Translator } from '@honyaku/corpus';

const GROUP = 1024;

/** What a denoiser learns from: a back-translation of the record's target, and its real source as the answer. */
export const denoisingPair = (record: ParallelRecord, backTranslation: string): ParallelRecord => ({
  ...record,
  source: backTranslation,
  target: record.source,
});

async function pairsOf(records: ParallelRecord[], reverse: Translator): Promise<ParallelRecord[]> {
  const translations = await reverse.translate(records.map(({ target }) => target));
  if (translations.length !== records.length) {
    const counts = `${translations.length} translations for ${records.length} sentences`;
    throw new HonyakuError('input', `The reverse translator gave ${counts}; it must give one for each.`);
  }
  return records.map((record, index) => denoisingPair(record, translations[index].text));
}

/** A denoiser's training pairs, in the corpus's order. `reverse` translates from its target language to its source's. */
export async function* denoisingPairs(
  records: Iterable<ParallelRecord> | AsyncIterable<ParallelRecord>,
  reverse: Translator,
): AsyncGenerator<ParallelRecord> {
  for await (const group of inGroups(records, GROUP)) yield* await pairsOf(group, reverse);
}
