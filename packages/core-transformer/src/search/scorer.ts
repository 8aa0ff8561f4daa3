import type { PairScore, Scorer, ScoringRequest } from '@honyaku/corpus';
import { createProgram, pick, type Execution, type Program } from '@honyaku/engine';
import { batchInputs, rowCount } from '../data/batch.js';
import { carryOn, type Carried } from '../data/documents.js';
import { makeExample } from '../data/example.js';
import { groupBy } from '../group-by.js';
import { findPass, otherSide, passesBefore, type Direction } from '../model/architecture.js';
import type { Model } from '../model/network.js';
import { directionFor, inferenceFunction } from './inference.js';
import { ALIKE, paddedBatches } from './padding.js';

const BATCH_TOKENS = 1024;

/** Forced decoding: how probable the model finds given translations. */
export class ModelScorer implements Scorer {
  private readonly programs: Map<Direction, Program>;

  constructor(
    private readonly model: Model,
    execution: Execution = {},
  ) {
    const programFor = ({ pass }: Direction) =>
      createProgram(
        inferenceFunction(model, (forward) => ({
          gains: pick(forward.logProbabilities(forward.pass(pass)), forward.targets(pass)), // [tokens]
        })),
        execution,
      );
    this.programs = new Map(model.network.directions.map((direction) => [direction, programFor(direction)]));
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
      if (document !== undefined) documents.set(document, carryOn(network.plugins, carried, sentence, { text }));
      return { index, direction, example: makeExample(network, sequences, { sentence, input }, carried) };
    });

    const scores = new Array<PairScore>(jobs.length);
    const byDirection = groupBy(jobs, (job) => job.direction);
    for (const [direction, program] of this.programs) {
      const pass = findPass(network.passes, direction.pass);
      const passes = [...passesBefore(network.passes, pass), pass];
      for (const batch of paddedBatches(byDirection.get(direction) ?? [], passes, ALIKE, { tokens: BATCH_TOKENS })) {
        const examples = batch.map(({ example }) => example);
        const gains = (await program.run(batchInputs(network, examples, passes, ALIKE.multiple))).gains
          .data as Float32Array;
        let end = 0;
        for (const { index, example } of batch) {
          const tokens = rowCount(example, pass);
          const own = gains.subarray(end, (end += tokens));
          scores[index] = { logProbability: own.reduce((total, gain) => total + gain, 0), tokens };
        }
      }
    }
    return scores;
  }

  /** Frees the runtime's memory. */
  async dispose(): Promise<void> {
    await Promise.all([...this.programs.values()].map((program) => program.dispose()));
  }
}
