import { createProgram, type Execution, type Program } from '@honyaku/engine';
import { batchInputs, rowCount } from '../data/batch.js';
import { findPass, passesBefore, type Pass } from '../model/architecture.js';
import type { Model } from '../model/network.js';
import type { Sentence } from '../model/plugin.js';
import { selectHead } from '../network/attention.js';
import { inferenceFunction } from './inference.js';
import { ALIKE, paddedBatches } from './padding.js';
import { examplesFor } from './request-examples.js';

const BATCH_TOKENS = 1024;

/** One head of a pass's self-attention. The numbers count from 0. */
export interface HeadPlace {
  pass: string;
  layer: number;
  head: number;
}

/** Shows what some heads attend to. A request needs its `target` only if one of them is in a decoder. */
export class AttentionReader {
  private readonly program: Program;
  private readonly read: Pass[];

  constructor(
    private readonly model: Model,
    places: HeadPlace[],
    execution: Execution = {},
  ) {
    this.read = places.map(({ pass }) => findPass(model.network.passes, pass));
    const weights = inferenceFunction(model, (forward) =>
      Object.fromEntries(
        places.map(({ pass, layer, head }, i) => [
          `head${i}`,
          selectHead(forward.pass(pass).attention[layer].self.weights, head), // [sentence, 1, query, key]
        ]),
      ),
    );
    this.program = createProgram(weights, execution);
  }

  /** `[request][place][query][key]`, for the sentence's own tokens: without any prefix, or the last row and column. */
  async weights(requests: readonly Sentence[]): Promise<Float32Array[][][]> {
    const { network } = this.model;
    const passes = [...new Set(this.read.flatMap((pass) => [...passesBefore(network.passes, pass), pass]))];
    const found = new Array<Float32Array[][]>(requests.length);
    for (const batch of paddedBatches(examplesFor(network, requests), passes, ALIKE, { tokens: BATCH_TOKENS })) {
      const examples = batch.map(({ example }) => example);
      const outputs = await this.program.run(batchInputs(network, examples, passes, ALIKE.multiple));
      batch.forEach(({ index, example }, sentence) => {
        found[index] = this.read.map((pass, i) => {
          const { data, shape } = outputs[`head${i}`];
          const { length } = example.sequences[pass.sequence];
          const [prefix, padded] = [rowCount(example, pass) - length - 1, shape[3]];
          return Array.from({ length }, (_, query) => {
            const start = (sentence * padded + prefix + query) * padded + prefix;
            return (data as Float32Array).subarray(start, start + length);
          });
        });
      });
    }
    return found;
  }

  dispose(): Promise<void> {
    return this.program.dispose();
  }
}
