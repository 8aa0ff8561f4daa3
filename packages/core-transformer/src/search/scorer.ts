import type { PairScore, Scorer, ScoringRequest } from '@honyaku/corpus';
import type { Execution } from '@honyaku/engine';
import { carryOn, type Carried } from '../data/documents.js';
import { makeExample } from '../data/example.js';
import { groupBy } from '../group-by.js';
import { otherSide, type Direction } from '../model/architecture.js';
import type { Model } from '../model/network.js';
import { ForcedPass } from './forced-pass.js';
import { directionFor } from './inference.js';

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
    const { network } = this.model;
    const documents = new Map<string | undefined, Carried>();
    const jobs = requests.map((sentence, index) => {
      const direction = directionFor(network, sentence);
      const [input, output] = [direction.input, otherSide(direction.input)];
      const sequences = {
        [input]: network.tokenizers[input].encode(sentence.source.trim()),
        [output]: network.tokenizers[output].encode(sentence.target.trim()),
      };
      const { document, target: text } = sentence;
      const carried = documents.get(document);
      if (document !== undefined) documents.set(document, carryOn(network.plugins, input, carried, sentence, { text }));
      return { index, direction, example: makeExample(network, sequences, { sentence, input }, carried) };
    });

    const scores = new Array<PairScore>(jobs.length);
    for (const [direction, alike] of groupBy(jobs, (job) => job.direction)) {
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
