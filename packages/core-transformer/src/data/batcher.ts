import type { Random } from '@honyaku/common';

/** Sentences are sorted by length within pools of this many batches: enough for little padding, yet new each epoch. */
const POOL_BATCHES = 100;

/** How many rows each example takes on each side. */
export type RowCounts = ArrayLike<number>[];

const longestSide = (rows: RowCounts, index: number) => rows.reduce((most, side) => Math.max(most, side[index]), 0);

/**
 * Cuts examples, in the given order, into batches of at most `tokens` rows a side. One longer than that goes alone.
 * Attention's padded grid is held to twice that size, which only a run of very uneven lengths reaches.
 */
function cutBatches(order: Iterable<number>, rows: RowCounts, tokens: number): number[][] {
  const batches: number[][] = [];
  let batch: number[] = [];
  let totals = rows.map(() => 0);
  let longest = 0;
  for (const index of order) {
    const length = longestSide(rows, index);
    const overfull = totals.some((total, side) => total + rows[side][index] > tokens);
    if (batch.length > 0 && (overfull || Math.max(longest, length) * (batch.length + 1) > 2 * tokens)) {
      batches.push(batch);
      [batch, totals, longest] = [[], rows.map(() => 0), 0];
    }
    batch.push(index);
    rows.forEach((side, i) => (totals[i] += side[index]));
    longest = Math.max(longest, length);
  }
  return batch.length > 0 ? [...batches, batch] : batches;
}

/** Every example once, as batches of indices. */
export function shuffledBatches(rows: RowCounts, tokens: number, random: Random): number[][] {
  const lengths = Int32Array.from(rows[0], (_, index) => longestSide(rows, index));
  const order = random.shuffle(lengths.map((_, index) => index));
  const meanLength = lengths.reduce((total, length) => total + length, 0) / lengths.length;
  const poolSize = Math.ceil((POOL_BATCHES * tokens) / meanLength);
  const pools = Array.from({ length: Math.ceil(order.length / poolSize) }, (_, pool) =>
    order.subarray(pool * poolSize, (pool + 1) * poolSize).sort((a, b) => lengths[a] - lengths[b]),
  );
  return random.shuffle(pools.flatMap((pool) => cutBatches(pool, rows, tokens)));
}
