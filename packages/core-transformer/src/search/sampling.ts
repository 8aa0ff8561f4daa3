import type { Random } from '@honyaku/common';
import { bestExtensions } from './beam.js';
import { emptyPath, extend, finish, type FinishedPath, type Path } from './path.js';
import type { Allows, Choices, Strategy } from './search.js';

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

  advance(rows: Choices[], allows: Allows): void {
    const paths = rows.map((choices, row) => this.draw(row, choices, allows));
    const goesOn = paths.map(({ token }) => token !== this.eosId);
    paths.forEach((path, index) => {
      if (!goesOn[index]) this.finished[this.samples[index]] = finish(path, this.options.lengthPenalty);
    });
    this.live = paths.filter((_, index) => goesOn[index]);
    this.samples = this.samples.filter((_, index) => goesOn[index]);
  }

  private draw(row: number, choices: Choices, allows: Allows): Path {
    const { temperature, topK } = this.options;
    const { tokens, gains } = choices;
    const path = this.live[row];
    const best = bestExtensions([path], [choices], allows, topK ?? 1);
    if (best.length === 0) return extend(path, row, this.eosId, NaN);
    const [most, least] = [best[0].logProbability, topK === undefined ? -Infinity : best.at(-1)!.logProbability];
    const weights = gains.map((gain, choice) => {
      const total = path.logProbability + gain;
      return total >= least && allows(path, tokens[choice]) ? Math.exp((total - most) / temperature) : 0;
    });
    let remaining = this.random.uniform() * weights.reduce((total, weight) => total + weight, 0);
    const choice = weights.findIndex((weight) => (remaining -= weight) < 0);
    return choice < 0 ? { ...best[0], parent: row } : extend(path, row, tokens[choice], gains[choice]);
  }
}
