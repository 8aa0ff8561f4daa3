import { deriveSeed, HonyakuError, repeatable } from '@honyaku/common';
import type { TrainingData } from '@honyaku/core-transformer';
import { isBlank, keeping, type ParallelRecord } from '@honyaku/corpus';

type Records = TrainingData['train'];
type Texts = Iterable<string> | AsyncIterable<string>;

/** A sentence-level model's translation of the record's source. */
export function firstPassOf({ fields }: Pick<ParallelRecord, 'fields'>): string | undefined {
  return typeof fields?.firstPass === 'string' ? fields.firstPass : undefined;
}

/** Each record, and whether it is the context of the next. */
async function* withUses(records: Records): AsyncGenerator<[record: ParallelRecord, isContext: boolean]> {
  let last: ParallelRecord | undefined;
  for await (const record of records) {
    const isFollowed = record.document !== undefined && record.document === last?.document;
    if (last) yield [last, isFollowed && !isBlank(last)];
    last = record;
  }
  if (last) yield [last, false];
}

/** A model's preparation may have changed the case and width of what it writes. */
const folded = (text: string) => text.trim().normalize('NFKC').toLowerCase();

/** How many records are the context of another, how many of those lack a first pass, and how many equal theirs. */
export async function countContexts(records: Records) {
  const counts = { contexts: 0, untranslated: 0, identical: 0 };
  for await (const [record, isContext] of withUses(records)) {
    if (!isContext) continue;
    const firstPass = firstPassOf(record);
    counts.contexts++;
    if (firstPass === undefined) counts.untranslated++;
    else if (folded(firstPass) === folded(record.target)) counts.identical++;
  }
  return counts;
}

/**
 * Trains a sentence-level model on `training`, and gives its translation of each of `wanted`, in order, in a form that
 * can be gone through more than once. `fold` counts from 1.
 */
export type FirstPass = (job: {
  training: AsyncIterable<ParallelRecord>;
  wanted: AsyncIterable<ParallelRecord>;
  fold: number;
}) => Promise<Texts>;

/**
 * The records, with `fields.firstPass` on each that is the context of another and had none. With several `folds`, no
 * model translates a sentence that it was trained on. It holds no records in memory.
 */
export async function withFirstPass(
  records: Records,
  firstPass: FirstPass,
  { folds = 1 } = {},
): Promise<AsyncIterable<ParallelRecord>> {
  if (!Number.isInteger(folds) || folds < 1) {
    throw new HonyakuError('option', `There cannot be ${folds} folds; give a whole number from 1 up.`);
  }
  // By the text, so that a sentence's repeats and a weight's copies are held out with it.
  const foldOf = ({ source }: ParallelRecord) => deriveSeed('fold', source.trim()) % folds;
  const isWanted = (record: ParallelRecord, isContext: boolean) => isContext && firstPassOf(record) === undefined;
  const translations: Texts[] = [];
  for (let fold = 0; fold < folds; fold++) {
    const training = repeatable(async function* () {
      const keep = keeping((record) => folds === 1 || foldOf(record) !== fold);
      for await (const record of records) yield* keep([record]);
    });
    const wanted = repeatable(async function* () {
      for await (const [record, isContext] of withUses(records))
        if (isWanted(record, isContext) && foldOf(record) === fold) yield record;
    });
    translations.push(await firstPass({ training, wanted, fold: fold + 1 }));
  }

  const miscounted = (amount: string) =>
    new HonyakuError('input', `The first pass gave too ${amount} translations; give one for each wanted record.`);
  return repeatable(async function* () {
    const readers = translations.map(async function* (texts) {
      yield* texts;
    });
    for await (const [record, isContext] of withUses(records)) {
      const next = isWanted(record, isContext) ? await readers[foldOf(record)].next() : undefined;
      if (next?.done) throw miscounted('few');
      yield next ? { ...record, fields: { ...record.fields, firstPass: next.value } } : record;
    }
    for (const reader of readers) if (!(await reader.next()).done) throw miscounted('many');
  });
}
