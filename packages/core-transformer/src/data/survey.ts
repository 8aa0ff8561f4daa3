import { createHash } from 'node:crypto';
import { Random } from '@honyaku/common';
import { isBlank, keeping, type ParallelRecord } from '@honyaku/corpus';
import type { CarryingRecord } from './documents.js';

/** Records that can be gone through more than once: an array, or files that are opened anew each time. */
export type Records = Iterable<ParallelRecord> | AsyncIterable<ParallelRecord>;

/** A vocabulary is learned from about this much text, since more hardly changes it. */
const SAMPLE_CHARACTERS = 12e6;
/** The sample is made of runs of this many records, so that sentences keep their neighbours. */
const RUN = 16;

/** What one pass over a corpus tells, in bounded memory. */
export interface Survey {
  /** Of the records' content, however they were stored. */
  hash: string;
  records: number;
  characters: number;
  targetBytes: number;
  /** In order, with no blank sides and no copies made by a weight. It is the whole of a small corpus. */
  sample: ParallelRecord[];
}

export const asJson = ({ source, target, document, fields, carried, studied }: CarryingRecord) =>
  JSON.stringify({ source, target, document, fields, carried, studied });

interface Sampled {
  lot: number;
  place: number;
  json: string;
  size: number;
}

/** A dev set may be taken from the sample, so its documents must show where records were left out. */
function recordsOf(sample: Sampled[]): ParallelRecord[] {
  const gap = { source: '', target: '' };
  const withGaps = sample.flatMap(({ place, json }, index) => {
    const record = JSON.parse(json) as ParallelRecord;
    return sample[index - 1]?.place === place - 1 ? record : [gap, record];
  });
  return keeping((record) => record !== gap)(withGaps);
}

export async function survey(records: Records): Promise<Survey> {
  const hash = createHash('sha256');
  const random = new Random('sample');
  const totals = { records: 0, characters: 0, targetBytes: 0 };
  // Each run draws a lot, and stays while that is under a threshold which falls whenever the sample is too large.
  let sample: Sampled[] = [];
  let [usable, lot, threshold, sampled] = [0, 0, 1, 0];
  for await (const record of records) {
    const json = asJson(record);
    hash.update(json);
    totals.records++;
    // Copies are no new text: they must not fill the dev set, or make the corpus seem to suit a larger model.
    if (isBlank(record) || record.repeated) continue;
    totals.characters += record.source.length + record.target.length;
    totals.targetBytes += Buffer.byteLength(record.target);
    if (usable++ % RUN === 0 && usable > 1) lot = random.uniform();
    if (lot >= threshold) continue;
    // Fields count for nothing, so that a corpus has the same vocabulary with tags or parses as without.
    const size = record.fields ? asJson({ ...record, fields: undefined }).length : json.length;
    // The record's own strings are slices that would keep a whole block of the file in memory.
    sample.push({ lot, place: totals.records, json, size });
    if ((sampled += size) <= SAMPLE_CHARACTERS) continue;
    threshold *= 0.9;
    sample = sample.filter(({ lot }) => lot < threshold);
    sampled = sample.reduce((total, { size }) => total + size, 0);
  }
  return { ...totals, hash: hash.digest('hex'), sample: recordsOf(sample) };
}
