import { HonyakuError } from '@honyaku/common';
import { LinkedGroups } from './linked-groups.js';
import { keeping } from './select/gaps.js';
import { TextTable } from './select/text-table.js';
import type { ParallelRecord } from './types.js';

function numbered(records: readonly ParallelRecord[], key: 'source' | 'document'): number[] {
  const table = new TextTable();
  return records.map((record) => (record[key] === undefined ? -1 : table.add(record[key].trim())));
}

function split(records: readonly ParallelRecord[], { leaders }: LinkedGroups, devLeaders: Iterable<number>) {
  const inDev = new Set(devLeaders);
  return {
    train: keeping((_, index) => !inDev.has(leaders[index]))(records),
    dev: keeping((_, index) => inDev.has(leaders[index]))(records),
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
  const sources = numbered(records, 'source');

  if (records.some(({ document }) => document !== undefined)) {
    const documents = new LinkedGroups([sources, numbered(records, 'document')]);
    const { chosen, total } = documents.fill(documents.shuffled(seed), wanted, most);
    if (total > 0 && total >= wanted / 2) return split(records, documents, chosen);
  }

  const groups = new LinkedGroups([sources]);
  const leaders = groups.smallFirst(groups.shuffled(seed), wanted);
  if (leaders.length < 2) {
    throw new HonyakuError(
      'input',
      'Cannot hold out a dev set from fewer than two different source sentences; add more data, or give a dev set.',
    );
  }
  const { chosen } = groups.fill(leaders, wanted, most);
  return split(records, groups, chosen.length > 0 ? chosen : [leaders[0]]);
}
