import {
  add,
  cast,
  concat,
  constant,
  expandDims,
  lengthOf,
  mapValues,
  mul,
  slice,
  toOnnx,
  type HostTensor,
  type Tensors,
} from '@honyaku/engine';
import type { Pass } from '../model/architecture.js';
import type { Model } from '../model/network.js';
import { projectMemory } from '../network/attention.js';
import { Forward } from '../network/forward.js';
import { runStack } from '../network/stack.js';
import { maskOf, paddedInputs, paddingBiasOf } from './padded-layout.js';

export interface ExportedPasses {
  encoder: Pass;
  decoder: Pass;
}

const PARTS = ['keys', 'values'] as const;
const stateName = (block: string, layer: number, part: string) => `${block}.${layer}.${part}`;

/** Every attention block of the decoder, and each one's keys and values. */
function statesOf({ network }: Model, decoder: Pass) {
  const layers = [...Array(network.stacks[decoder.stack].layers).keys()];
  return ['self', ...Object.keys(decoder.memories)].flatMap((block) =>
    layers.flatMap((layer) => PARTS.map((part) => ({ block, layer, part, name: stateName(block, layer, part) }))),
  );
}

/** An input's type and shape, for recording. An axis with a name may have any length. */
function standIn(data: HostTensor['data'], ...lengths: (string | number)[]): HostTensor {
  const axes = lengths.map((length) => (typeof length === 'string' ? length : undefined));
  return { data, axes, shape: lengths.map((length) => (typeof length === 'string' ? 0 : length)) };
}

const forwardOf = ({ network, weights }: Model, inputs: Tensors) =>
  new Forward(network, mapValues(weights, constant), inputs);

/** From padded `ids` to the decoder's first state. */
export function encoderGraph(model: Model, { encoder, decoder }: ExportedPasses): Uint8Array {
  const { tokenizers, shape } = model.network;
  const encode = ({ ids }: Tensors) => {
    const mask = maskOf(ids, tokenizers[encoder.language].padId);
    const forward = forwardOf(model, paddedInputs(encoder.name, ids, mask, shape.heads, 0));
    const [anyMemory] = Object.keys(decoder.memories);
    const state: Tensors = { mask };
    for (const { block, layer, part, name } of statesOf(model, decoder)) {
      const site = { ...forward.site(decoder.name), layer, block: block === 'self' ? anyMemory : block };
      const memory = forward.crossMemory(site)[part];
      // The past starts empty. Giving it here spares the caller from knowing its shape.
      state[name] = block === 'self' ? slice(memory, 2, 0, 0) : memory;
    }
    return state;
  };
  return toOnnx(encode, { ids: standIn(new Int32Array(), 'sentences', 'source') });
}

/** From each sentence's last token in `ids`, and the state, to `logProbabilities` and the part of the state that grew. */
export function decoderGraph(model: Model, { decoder }: ExportedPasses): Uint8Array {
  const { heads, width } = model.network.shape;
  const step = (inputs: Tensors) => {
    const ids = expandDims(inputs.ids, 1); // [sentence, 1]
    const ones = add(mul(cast(ids, 'float32'), 0), 1);
    const position = lengthOf(inputs[stateName('self', 0, 'keys')], 2);
    const forward = forwardOf(model, paddedInputs(decoder.name, ids, ones, heads, position));
    const grown: Tensors = {};
    const output = runStack(forward.site(decoder.name), (site, rows) => {
      const { block, layer, layout } = site;
      // The one new token may see all of the past, so its own bias hides nothing.
      const own = block === 'self' ? projectMemory(site, rows, layout, layout.paddingBias) : undefined;
      const [keys, values] = PARTS.map((part) => {
        const name = stateName(block, layer, part);
        return own ? (grown[name] = concat([inputs[name], own[part]], 2)) : inputs[name];
      });
      return { keys, values, bias: own?.bias ?? paddingBiasOf(inputs.mask) };
    });
    return { logProbabilities: forward.logProbabilities(output), ...grown };
  };
  const states = statesOf(model, decoder).map(({ block, name }): [string, HostTensor] => [
    name,
    standIn(new Float32Array(), 'sentences', heads, block === 'self' ? 'past' : 'source', width / heads),
  ]);
  return toOnnx(step, {
    ids: standIn(new Int32Array(), 'sentences'),
    mask: standIn(new Float32Array(), 'sentences', 'source'),
    ...Object.fromEntries(states),
  });
}
