import { createProgram, type Execution, type HostTensor, type Program } from '@honyaku/engine';
import { batchInputs } from '../data/batch.js';
import { findPass, passesBefore, type Pass } from '../model/architecture.js';
import type { Model } from '../model/network.js';
import type { Sentence } from '../model/plugin.js';
import { inferenceFunction } from './inference.js';
import { examplesFor } from './request-examples.js';

/** Where a decoder looked in one of its memories, as it wrote each token. */
export interface AttentionMap {
  /** `cross` for the source, or a name that a plug-in gave. */
  memory: string;
  /** The pieces that it could look at, with any prefix and the end token. */
  read: string[];
  /** The pieces of the target, and the end token. */
  written: string[];
  /** For each layer, the mean of its heads, as `[written, read]`. */
  layers: Float32Array[];
}

function meanOfHeads({ data, shape: [, heads] }: HostTensor): Float32Array {
  const mean = new Float32Array(data.length / heads);
  (data as Float32Array).forEach((weight, index) => (mean[index % mean.length] += weight / heads));
  return mean;
}

function crossAttention(model: Model, { name, memories }: Pass) {
  return inferenceFunction(model, (forward) =>
    Object.fromEntries(
      forward
        .pass(name)
        .attention.flatMap((blocks, layer) => Object.keys(memories).map((m) => [`${m}.${layer}`, blocks[m].weights])),
    ),
  );
}

/** For each request, a map for each memory, with the decoder made to write `target`. It suits a few sentences. */
export async function attentionMaps(
  model: Model,
  requests: readonly (Sentence & { target: string })[],
  execution: Execution = {},
): Promise<AttentionMap[][]> {
  const { network } = model;
  const programs = new Map<Pass, Program>();
  const maps: AttentionMap[][] = [];
  try {
    for (const { example, direction } of examplesFor(network, requests)) {
      const decoder = findPass(network.passes, direction.pass);
      const program = programs.getOrInsertComputed(decoder, () =>
        createProgram(crossAttention(model, decoder), execution),
      );
      // Alone in its batch, a sentence has no padding.
      const inputs = batchInputs(network, [example], [...passesBefore(network.passes, decoder), decoder]);
      const outputs = await program.run(inputs);
      const pieces = ({ name, language }: Pass, input: 'ids' | 'targets') =>
        Array.from(inputs[`${name}/${input}`].data, (id) => network.tokenizers[language].piece(id));
      const { layers } = network.stacks[decoder.stack];
      maps.push(
        Object.entries(decoder.memories).map(([memory, pass]) => ({
          memory,
          read: pieces(findPass(network.passes, pass), 'ids'),
          written: pieces(decoder, 'targets'),
          layers: Array.from({ length: layers }, (_, layer) => meanOfHeads(outputs[`${memory}.${layer}`])),
        })),
      );
    }
    return maps;
  } finally {
    for (const program of programs.values()) await program.dispose();
  }
}
