import { Random } from '@honyaku/common';
import { isBlank, MAX_ALIGNED_TOKENS, trainAligner, type ParallelRecord } from '@honyaku/corpus';
import { type Records } from './facets.js';

/** The aligner learns from a sample of this many pairs, which bounds its memory. */
const SAMPLE = 200_000;

/** A kanji, a run of one kind of kana, or a word of another script. That needs no dictionary. */
const UNIT =
  /\p{sc=Han}|\p{sc=Hiragana}+|[\p{sc=Katakana}ー]+|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}])+/gu;

const unitsOf = (text: string) => (text.normalize('NFKC').toLowerCase().match(UNIT) ?? []).slice(0, MAX_ALIGNED_TOKENS);
const pairOf = ({ source, target }: ParallelRecord) => ({ source: unitsOf(source), target: unitsOf(target) });

/** A weight's copies would vouch for each other. */
const counts = (record: ParallelRecord) => !record.repeated && !isBlank(record);

async function alignerFor(records: Records) {
  const random = new Random('noise');
  const sample: ParallelRecord[] = [];
  let seen = 0;
  for await (const record of records) {
    if (!counts(record)) continue;
    const place = seen++ < SAMPLE ? sample.length : random.below(seen);
    // The record's own strings are slices that would keep a whole block of the file in memory.
    if (place < SAMPLE) sample[place] = structuredClone({ source: record.source, target: record.target });
  }
  function* pairs() {
    for (const record of sample) yield pairOf(record);
  }
  return trainAligner(pairs());
}

/** For each record, whether it is among the `share` whose words align worst. It reads the records twice. */
export async function findNoisy(records: Records, share: number): Promise<boolean[]> {
  const aligner = await alignerFor(records);
  const [scores, counted]: number[][] = [[], []];
  for await (const record of records) {
    scores.push(aligner.score(pairOf(record)));
    if (counts(record)) counted.push(scores.at(-1)!);
  }
  const sorted = Float64Array.from(counted).sort();
  const highest = sorted[Math.ceil(share * sorted.length) - 1];
  // Pairs that tie go together, and the best are never noisy.
  return scores.map((score) => score <= highest && score < sorted.at(-1)!);
}
