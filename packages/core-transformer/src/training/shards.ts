import { deriveSeed } from '@honyaku/common';
import type { Example } from '../data/example.js';
import { dealEvenly } from '../deal-evenly.js';

/** Some of a step's examples, which one run of the network takes. */
export interface Shard {
  examples: Example[];
  /** For dropout. */
  seed: number;
  /** It stands in for a shard that got no example, and adds nothing. So every lane and every step has as many runs. */
  filler: boolean;
}

/** Who shares the work of a step. */
export interface Sharing {
  rank: number;
  ranks: number;
  lanes: number;
  /** Into how many runs each lane cuts its share of a batch, to fit its memory. */
  pieces: number;
}

/** A target token also passes through cross-attention and the output layer. */
const costOf = ({ sequences: { source, target } }: Example) => source.length + 2 * target.length + 3;

const greatestCommonDivisor = (a: number, b: number): number => (b === 0 ? a : greatestCommonDivisor(b, a % b));

/**
 * For each lane of one rank, its shards of a step's batches. Batches are cut no finer than it takes to give every rank
 * equally many shards. The shards of one batch go to different ranks, which evens out their work.
 */
export function shardsOf(
  batches: Example[][],
  { rank, ranks, lanes, pieces }: Sharing,
  seed: number,
  step: number,
): Shard[][] {
  const cuts = ranks / greatestCommonDivisor(batches.length, ranks);
  const own = Array.from({ length: lanes }, (): Shard[] => []);
  batches.forEach((batch, index) => {
    dealEvenly(batch, cuts * lanes, costOf).forEach((hand, place) => {
      const lane = place % lanes;
      if ((index * cuts + Math.floor(place / lanes) + lane) % ranks !== rank) return;
      dealEvenly(hand, pieces, costOf).forEach((examples, piece) => {
        const filler = examples.length === 0;
        const shardSeed = deriveSeed(seed, 'dropout', step, index, place + piece * cuts * lanes) >>> 1;
        own[lane].push({ examples: filler ? batch.slice(0, 1) : examples, seed: shardSeed, filler });
      });
    });
  });
  return own;
}
