import type { PairScore } from '@honyaku/corpus';
import { createProgram, pick, type Execution, type Program } from '@honyaku/engine';
import { batchInputs, rowCount } from '../data/batch.js';
import type { Example } from '../data/example.js';
import { findPass, passesBefore } from '../model/architecture.js';
import type { Model } from '../model/network.js';
import { inferenceFunction } from './inference.js';
import { ALIKE, paddedBatches } from './padding.js';

const BATCH_TOKENS = 1024;

/** Forced decoding: how probable a decoder pass finds the sequence that each example gives it. */
export class ForcedPass {
  private readonly program: Program;

  constructor(
    private readonly model: Model,
    private readonly name: string,
    execution: Execution,
  ) {
    this.program = createProgram(
      inferenceFunction(model, (forward) => ({
        gains: pick(forward.logProbabilities(forward.pass(name)), forward.targets(name)), // [tokens]
      })),
      execution,
    );
  }

  async score(examples: Example[]): Promise<PairScore[]> {
    const { network } = this.model;
    const pass = findPass(network.passes, this.name);
    const passes = [...passesBefore(network.passes, pass), pass];
    const jobs = examples.map((example, index) => ({ example, index }));
    const scores = new Array<PairScore>(jobs.length);
    for (const batch of paddedBatches(jobs, passes, ALIKE, { tokens: BATCH_TOKENS })) {
      const own = batch.map(({ example }) => example);
      const { gains } = await this.program.run(batchInputs(network, own, passes, ALIKE.multiple));
      let end = 0;
      for (const { index, example } of batch) {
        const tokens = rowCount(example, pass);
        const rows = (gains.data as Float32Array).subarray(end, (end += tokens));
        scores[index] = { logProbability: rows.reduce((total, gain) => total + gain, 0), tokens };
      }
    }
    return scores;
  }

  dispose(): Promise<void> {
    return this.program.dispose();
  }
}
