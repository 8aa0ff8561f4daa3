import { Random } from '@honyaku/common';
import type { Network } from '../model/network.js';
import { shuffledBatches } from './batcher.js';
import type { CarryingRecord } from './documents.js';
import type { EncodedCorpus } from './encoded-corpus.js';
import { makeExample, plainExample, type Example } from './example.js';

/** The next batch to train on. Each number counts from 0. */
export interface DataPosition {
  epoch: number;
  window: number;
  batch: number;
}

interface Batching {
  batchTokens: number;
  seed: number;
}

/** A window's batches follow from the seed and its place alone, so a resumed run finds the same ones. */
function loadWindow(corpus: EncodedCorpus, { batchTokens, seed }: Batching, epoch: number, window: number) {
  const pairs = corpus.readWindow(seed, epoch, window);
  return { pairs, batches: shuffledBatches(pairs.rows, batchTokens, new Random(seed, 'batches', epoch, window)) };
}

/** To within a few batches. */
export function batchesInEpoch(corpus: EncodedCorpus, batching: Batching): number {
  const { pairs, batches } = loadWindow(corpus, batching, 0, 0);
  return (batches.length * corpus.summary.pairs) / pairs.rows[0].length;
}

/** Training batches without end. It moves `position` on, and that is all the state it has. */
export class BatchStream {
  private loaded?: ReturnType<typeof loadWindow>;

  constructor(
    private readonly network: Network,
    private readonly corpus: EncodedCorpus,
    private readonly batching: Batching,
    private readonly position: DataPosition,
  ) {}

  next(progress: number): Example[] {
    const { network, corpus, batching, position } = this;
    const { epoch, window, batch } = position;
    const { pairs, batches } = (this.loaded ??= loadWindow(corpus, batching, epoch, window));
    if (++position.batch === batches.length) {
      this.loaded = undefined;
      Object.assign(position, { batch: 0, window: (window + 1) % corpus.windows });
      if (position.window === 0) position.epoch++;
    }
    return batches[batch].map((place) => {
      const { index, record, sequences } = pairs.pair(place);
      if (!record) return plainExample(sequences);
      const training = { index, epoch, progress, random: new Random(batching.seed, 'example', epoch, index) };
      const { carried, studied, ...sentence }: CarryingRecord = record;
      // JSON has turned each missing state into null.
      const states = carried?.map((state) => state ?? undefined);
      return makeExample(network, sequences, { sentence, input: 'source', training }, states, studied);
    });
  }
}
