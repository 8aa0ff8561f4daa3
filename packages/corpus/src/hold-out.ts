import { HonyakuError, Random } from '@honyaku/common';
import type { ParallelRecord } from './types.js';

/** Records that must land on the same side. */
interface Group {
  /** The index of one member, which stands for all. */
  leader: number;
  size: number;
}

/** For each record, its group's leader. Records that share any of the `keys` are joined, by union-find. */
function findLeaders(records: readonly ParallelRecord[], keys: readonly ('source' | 'document')[]): Int32Array {
  const parents = Int32Array.from(records, (_, index) => index);
  const leaderOf = (index: number) => {
    while (parents[index] !== index) index = parents[index] = parents[parents[index]];
    return index;
  };
  for (const key of keys) {
    const firstWith = new Map<string, number>();
    records.forEach((record, index) => {
      const value = record[key]?.trim();
      if (value === undefined) return;
      const first = firstWith.get(value);
      if (first === undefined) firstWith.set(value, index);
      else parents[leaderOf(index)] = leaderOf(first);
    });
  }
  return parents.map((_, index) => leaderOf(index));
}

function shuffledGroups(leaders: Int32Array, seed: number): Group[] {
  const sizes = new Int32Array(leaders.length);
  for (const leader of leaders) sizes[leader]++;
  const groups: Group[] = [];
  sizes.forEach((size, leader) => size > 0 && groups.push({ leader, size }));
  return new Random('hold out', seed).shuffle(groups);
}

/** Takes, in order, each group that brings the total closer to `wanted` without passing `most`. */
function fill(groups: readonly Group[], wanted: number, most: number): Group[] {
  let total = 0;
  return groups.filter(({ size }) => {
    const fits = total + size / 2 < wanted && total + size <= most;
    if (fits) total += size;
    return fits;
  });
}

function split(records: readonly ParallelRecord[], leaders: Int32Array, devGroups: readonly Group[]) {
  const inDev = new Set(devGroups.map(({ leader }) => leader));
  return {
    train: records.filter((_, index) => !inDev.has(leaders[index])),
    dev: records.filter((_, index) => inDev.has(leaders[index])),
  };
}

/**
 * Moves about `size` records, and never more than half, to a dev set. No source sentence ends up on both sides, and
 * documents stay whole when that fills at least half of the dev set. Both sides keep the original order.
 */
export function holdOut(
  records: readonly ParallelRecord[],
  { size, seed }: { size: number; seed: number },
): { train: ParallelRecord[]; dev: ParallelRecord[] } {
  if (!Number.isInteger(size) || size < 1) {
    throw new HonyakuError('option', `Cannot hold out ${size} pairs; give a whole number from 1 up.`);
  }
  const most = Math.floor(records.length / 2);
  const wanted = Math.min(size, most);

  if (records.some(({ document }) => document !== undefined)) {
    const leaders = findLeaders(records, ['source', 'document']);
    const whole = split(records, leaders, fill(shuffledGroups(leaders, seed), wanted, most));
    if (whole.dev.length > 0 && whole.dev.length >= wanted / 2) return whole;
  }

  const leaders = findLeaders(records, ['source']);
  const groups = shuffledGroups(leaders, seed);
  if (groups.length < 2) {
    throw new HonyakuError(
      'input',
      'Cannot hold out a dev set from fewer than two different source sentences; add more data, or give a dev set.',
    );
  }
  // A much-repeated line comes last, so that it does not make up the dev set by itself.
  const bulk = (group: Group) => (group.size > wanted / 10 ? group.size : 0);
  groups.sort((a, b) => bulk(a) - bulk(b));
  const chosen = fill(groups, wanted, most);
  return split(records, leaders, chosen.length > 0 ? chosen : [groups[0]]);
}
