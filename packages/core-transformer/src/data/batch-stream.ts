import { Random } from '@honyaku/common';
import type { Network } from '../model/network.js';
import { epochBatches } from './batcher.js';
import type { EncodedCorpus } from './encoded-corpus.js';
import { makeExample, type Example } from './example.js';

/** The next batch to train on. Both numbers count from 0. */
export interface DataPosition {
  epoch: number;
  batch: number;
}

/** Training batches without end. It moves `position` on, and that is all the state it has. */
export class BatchStream {
  private epoch?: { number: number; batches: number[][] };

  constructor(
    private readonly network: Network,
    private readonly corpus: EncodedCorpus,
    private readonly options: { batchTokens: number; seed: number },
    private readonly position: DataPosition,
  ) {}

  next(progress: number): Example[] {
    const { network, corpus, position } = this;
    const { batchTokens, seed } = this.options;
    const { epoch, batch } = position;
    if (this.epoch?.number !== epoch) {
      this.epoch = { number: epoch, batches: epochBatches(corpus.rows, batchTokens, seed, epoch) };
    }
    const { batches } = this.epoch;
    Object.assign(position, batch + 1 < batches.length ? { batch: batch + 1 } : { epoch: epoch + 1, batch: 0 });
    return batches[batch].map((place) => {
      const { index, record, sequences } = corpus.pair(place);
      const training = { index, epoch, progress, random: new Random(seed, 'example', epoch, index) };
      return makeExample(network, sequences, { sentence: record, input: 'source', training });
    });
  }
}
