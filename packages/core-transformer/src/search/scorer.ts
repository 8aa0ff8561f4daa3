import type { PairScore, Scorer, ScoringRequest } from '@honyaku/corpus';
import type { Execution } from '@honyaku/engine';
import type { Direction } from '../model/architecture.js';
import type { Model } from '../model/network.js';
import { ForcedPass } from './forced-pass.js';
import { examplesFor } from './request-examples.js';

/** How probable the model finds given translations. */
export class ModelScorer implements Scorer {
  private readonly passes: Map<Direction, ForcedPass>;

  constructor(
    private readonly model: Model,
    execution: Execution = {},
  ) {
    this.passes = new Map(
      model.network.directions.map((direction) => [direction, new ForcedPass(model, direction.pass, execution)]),
    );
  }

  async score(requests: readonly ScoringRequest[]): Promise<PairScore[]> {
    const jobs = examplesFor(this.model.network, requests);
    const scores = new Array<PairScore>(jobs.length);
    for (const [direction, alike] of Map.groupBy(jobs, (job) => job.direction)) {
      const found = await this.passes.get(direction)!.score(alike.map(({ example }) => example));
      alike.forEach(({ index }, i) => (scores[index] = found[i]));
    }
    return scores;
  }

  /** Frees the runtime's memory. */
  async dispose(): Promise<void> {
    await Promise.all([...this.passes.values()].map((pass) => pass.dispose()));
  }
}
