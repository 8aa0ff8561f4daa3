import { rowCount } from '../data/batch.js';
import type { Example } from '../data/example.js';
import type { Pass } from '../model/architecture.js';
import type { Network } from '../model/network.js';
import { total } from '../total.js';

/** With the keys a multiple of this, more hidden ones at the end change no bit of attention's sums. */
export const KEYS_MULTIPLE = 4;
/** Over a wider head the runtime sums in blocks that depend on the number of keys. */
export const WIDEST_PLAIN_HEAD = 128;

/** How to pad attention's grids so that a sentence's result is the same to the last bit, whatever is beside it. */
export interface Padding {
  multiple: number;
  /** Whether only sentences that are padded alike may share a batch. */
  alike: boolean;
}

/** Right for any function of the network. */
export const ALIKE: Padding = { multiple: 8, alike: true };

/** Search may mix lengths, which keeps its batches full, unless a plug-in could sum over the padding. */
export function searchPadding(networks: Network[]): Padding {
  const isPlain = ({ shape, plugins }: Network) =>
    shape.width / shape.heads <= WIDEST_PLAIN_HEAD &&
    !plugins.some((plugin) => ['embed', 'attentionScores', 'joinMemories'].some((hook) => hook in plugin));
  return networks.every(isPlain) ? { multiple: KEYS_MULTIPLE, alike: false } : ALIKE;
}

export const roundUp = (count: number, multiple: number) => Math.ceil(count / multiple) * multiple;

/** Cuts items into batches of about `tokens` padded tokens and at most `sentences`. The longest come first. */
export function paddedBatches<Item extends { example: Example }>(
  items: Item[],
  passes: Pass[],
  { multiple, alike }: Padding,
  { tokens, sentences = Infinity }: { tokens: number; sentences?: number },
): Item[][] {
  const measured = items.map((item) => {
    const rows = passes.map((pass) => rowCount(item.example, pass));
    return { item, rows: total(rows), padded: rows.map((count) => roundUp(count, multiple)) };
  });
  // Sentences of one length also tend to end together.
  measured.sort((a, b) => b.rows - a.rows);
  const batches: Item[][] = [];
  for (const group of Map.groupBy(measured, ({ padded }) => alike && padded.join()).values()) {
    for (let start = 0; start < group.length;) {
      const left = group.length - start;
      const most = Math.min(Math.ceil(tokens / Math.max(...group[start].padded)), sentences);
      const size = Math.ceil(left / Math.ceil(left / most));
      batches.push(group.slice(start, (start += size)).map(({ item }) => item));
    }
  }
  return batches;
}
