import { HonyakuError } from '@honyaku/common';
import type { Side } from '@honyaku/core-transformer';
import { depthsOf, isBlank, type ParallelRecord, type ParsedWord } from '@honyaku/corpus';
import { SIDES } from '../sides.js';

type Records = Iterable<ParallelRecord> | AsyncIterable<ParallelRecord>;

/** The parse of one side of a record, if it has one. */
export function parseOf({ fields }: Pick<ParallelRecord, 'fields'>, side: Side): ParsedWord[] | undefined {
  const words = fields?.[`${side}Tree`] as ParsedWord[] | null | undefined;
  return words?.length === 0 ? undefined : (words ?? undefined);
}

/** Whether each span lies in the text, and none before the last. */
export const liesIn = (text: string, words: readonly Partial<ParsedWord>[]) =>
  words.every((word, i) => {
    const { start = -1, end = -1 } = word ?? {};
    const inOrder = i === 0 || (start >= words[i - 1].start! && end >= words[i - 1].end!);
    return (
      Number.isInteger(start) && Number.isInteger(end) && start >= 0 && start < end && end <= text.length && inOrder
    );
  });

/** A parse from CoNLL-U always passes. One from a user's own code or JSON may not. */
export function checkParse(text: string, words: ParsedWord[], side: Side): void {
  if (Array.isArray(words) && liesIn(text, words) && depthsOf(words.map(({ head }) => head))) return;
  const cure = "give each word's start, end and head, in order, with no cycle";
  throw new HonyakuError('input', `fields.${side}Tree is no tree over ${JSON.stringify(text.slice(0, 60))}; ${cure}.`);
}

/** How many pairs there are, and how many have a parse on each side. It refuses a parse that cannot be right. */
export async function countParses(records: Records): Promise<Record<'pairs' | Side, number>> {
  const counts = { pairs: 0, source: 0, target: 0 };
  for await (const record of records) {
    if (isBlank(record)) continue;
    counts.pairs++;
    for (const side of SIDES) {
      const words = parseOf(record, side);
      if (!words) continue;
      checkParse(record[side], words, side);
      counts[side]++;
    }
  }
  return counts;
}
