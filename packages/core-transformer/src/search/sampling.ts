import type { Random } from '@honyaku/common';
import { bestCandidates } from './beam.js';
import { emptyPath, extend, finish, type FinishedPath, type Path, type Strategy } from './search.js';

interface SamplingOptions {
  temperature: number;
  topK?: number;
  lengthPenalty: number;
}

/** Draws independent translations. They are returned in the order drawn, so that the first is a fair sample. */
export class Sampling implements Strategy {
  live: Path[];
  readonly finished: FinishedPath[] = [];
  /** Which sample each live path is. */
  private samples: number[];

  constructor(
    count: number,
    private readonly eosId: number,
    private readonly random: Random,
    private readonly options: SamplingOptions,
  ) {
    this.live = Array.from({ length: count }, emptyPath);
    this.samples = [...this.live.keys()];
  }

  advance(rows: Float32Array[]): void {
    const paths = rows.map((row, index) => {
      const token = this.draw(row);
      return extend(this.live[index], index, token, row[token]);
    });
    const goesOn = paths.map(({ ids }) => ids.at(-1) !== this.eosId);
    paths.forEach((path, index) => {
      if (!goesOn[index]) this.finished[this.samples[index]] = finish(path, this.options.lengthPenalty);
    });
    this.live = paths.filter((_, index) => goesOn[index]);
    this.samples = this.samples.filter((_, index) => goesOn[index]);
  }

  private draw(row: Float32Array): number {
    const { temperature, topK } = this.options;
    const best = bestCandidates([emptyPath()], [row], topK ?? 1);
    if (best.length === 0) return this.eosId;
    const least = topK === undefined ? -Infinity : best[best.length - 1].total;
    const weights = row.map((gain) => (gain >= least ? Math.exp((gain - best[0].total) / temperature) : 0));
    let remaining = this.random.uniform() * weights.reduce((total, weight) => total + weight, 0);
    const token = weights.findIndex((weight) => (remaining -= weight) < 0);
    return token < 0 ? best[0].token : token;
  }
}
