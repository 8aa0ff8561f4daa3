import { concat, mapValues, type Execution, type HostTensors, type Program, type Tensors } from '@honyaku/engine';
import { batchInputs, featureInputs } from '../data/batch.js';
import type { Example } from '../data/example.js';
import { layOut, perToken } from '../data/layout.js';
import { passesBefore, type Pass } from '../model/architecture.js';
import type { Model } from '../model/network.js';
import { projectMemory } from '../network/attention.js';
import type { Forward } from '../network/forward.js';
import { runStack } from '../network/stack.js';
import { BeamCache, keepSentences, ownRowBias } from './beam-cache.js';
import { inferenceProgram, PADDING } from './inference.js';
import type { Decoder } from './search.js';

const PARTS = ['keys', 'values'] as const;
const cacheName = (block: string, layer: number, part: string) => `cache/${block}/${layer}/${part}`;

/** Runs a model's decoder pass one token at a time, with the same layers as training. */
export class TransformerDecoder {
  /** The passes that run once for each batch, before the first step. */
  readonly encoders: Pass[];
  private readonly layers: number[];
  private readonly encode: Program;
  private readonly step: Program;

  constructor(
    private readonly model: Model,
    private readonly pass: Pass,
    /** Rows for each sentence: the beam's width. */
    private readonly rows: number,
    execution: Execution,
  ) {
    this.encoders = passesBefore(model.network.passes, pass);
    this.layers = [...Array(model.network.stacks[pass.stack].layers).keys()];
    this.encode = inferenceProgram(model, execution, (forward) => this.crossMemories(forward));
    this.step = inferenceProgram(model, execution, (forward, inputs) => this.nextTokens(forward, inputs));
  }

  /** Every cross-attention block's keys and values: one copy for each sentence, which its whole beam shares. */
  private crossMemories(forward: Forward): Tensors {
    const outputs: Tensors = {};
    for (const block of Object.keys(this.pass.memories)) {
      for (const layer of this.layers) {
        const memory = forward.crossMemory({ ...forward.site(this.pass.name), layer, block });
        for (const part of PARTS) outputs[cacheName(block, layer, part)] = memory[part];
      }
    }
    return outputs;
  }

  /** One step, in which a sentence's rows stand where training has its positions. */
  private nextTokens(forward: Forward, inputs: Tensors): Tensors {
    const fresh: Tensors = {};
    const visible = concat([inputs.ancestry, inputs.ownRow], 3);
    const output = runStack(forward.site(this.pass.name), (site, rows) => {
      const { block, layer, layout } = site;
      const own = block === 'self' ? projectMemory(site, rows, layout, visible) : undefined;
      const [keys, values] = PARTS.map((part) => {
        const name = cacheName(block, layer, part);
        if (!own) return inputs[name];
        fresh[name] = own[part];
        return concat([inputs[name], own[part]], 2);
      });
      return { keys, values, bias: own?.bias ?? forward.site(this.pass.memories[block]).layout.paddingBias };
    });
    return { ...fresh, logProbabilities: forward.logProbabilities(output) };
  }

  private async readMemories(examples: Example[]): Promise<HostTensors> {
    const inputs = batchInputs(this.model.network, examples, this.encoders, PADDING);
    const outputs = await this.encode.run(inputs);
    const memories: HostTensors = {};
    for (const [block, read] of Object.entries(this.pass.memories)) {
      memories[`${read}/paddingBias`] = inputs[`${read}/paddingBias`];
      for (const name of this.cacheNames(block)) {
        memories[name] = { ...outputs[name], axes: ['sentences', undefined, `${read}/length`] };
      }
    }
    return memories;
  }

  private cacheNames(block: string): string[] {
    return this.layers.flatMap((layer) => PARTS.map((part) => cacheName(block, layer, part)));
  }

  private rowInputs(examples: Example[]): HostTensors {
    const { model, pass, rows } = this;
    const counts = examples.map(() => rows);
    // The number of rows never changes, and the mask of ancestors is written with it as a fixed length.
    const layout = mapValues(layOut(pass.name, counts, rows, model.network.shape.heads), (input) => ({
      ...input,
      axes: input.axes?.map((axis) => (axis === `${pass.name}/length` ? undefined : axis)),
    }));
    return {
      ...layout,
      ...featureInputs(model.network, pass, examples, counts),
      ownRow: ownRowBias(examples.length, rows),
    };
  }

  async start(batch: Example[]): Promise<Decoder> {
    const { name } = this.pass;
    const cache = new BeamCache(this.cacheNames('self'), batch.length, this.rows, this.model.network.shape);
    let examples = batch;
    let memories = await this.readMemories(examples);
    let rowInputs = this.rowInputs(examples);
    let position = 0;
    return {
      step: async (step) => {
        if (step.kept.length < examples.length) {
          examples = step.kept.map((index) => examples[index]);
          memories = mapValues(memories, (memory) => keepSentences(memory, step.kept));
          rowInputs = this.rowInputs(examples);
        }
        const { past, bias } = cache.prepare(step);
        const outputs = await this.step.run({
          ...rowInputs,
          ...memories,
          ...past,
          ancestry: bias,
          [`${name}/ids`]: perToken(name, step.tokens),
          [`${name}/positions`]: perToken(name, new Int32Array(step.tokens.length).fill(position++)),
        });
        cache.append(outputs);
        return outputs.logProbabilities.data as Float32Array;
      },
    };
  }

  async dispose(): Promise<void> {
    await Promise.all([this.encode.dispose(), this.step.dispose()]);
  }
}
