import { deriveSeed, Random } from '@honyaku/common';
import type { Groups } from '../formats/record.js';
import type { ParallelRecord } from '../types.js';
import { keeping, wholeDocument } from './gaps.js';

const LOTS = 2 ** 18;

/** Each document, or each pair that is in none, draws a lot. A sample is those with the lowest. */
function lottery(seed: number): (record: ParallelRecord) => number {
  const random = new Random('sample', seed);
  let [lastDocument, lot] = ['', 0];
  return ({ document }) => {
    if (document === undefined) return random.below(LOTS);
    if (document !== lastDocument) [lastDocument, lot] = [document, deriveSeed(seed, wholeDocument(document)) % LOTS];
    return lot;
  };
}

/** Counts a corpus's pairs by lot, after which samples of any exact size can be streamed, each within the larger. */
export async function prepareSampling(groups: Groups, seed: number) {
  const pairsByLot = new Uint32Array(LOTS);
  const draw = lottery(seed);
  let pairs = 0;
  for await (const records of groups) {
    for (const record of records) pairsByLot[draw(record)]++;
    pairs += records.length;
  }
  /** For one pass over the same records. The document that fills the sample is cut short. */
  function taking(size: number) {
    let [lastLot, room] = [0, size];
    while (lastLot < LOTS && pairsByLot[lastLot] <= room) room -= pairsByLot[lastLot++];
    const draw = lottery(seed);
    return keeping((record) => {
      const lot = draw(record);
      return lot < lastLot || (lot === lastLot && room-- > 0);
    });
  }
  return { pairs, taking };
}
