import { concat, gather, reshape, type Tensor, type TensorFunction, type Tensors } from '@honyaku/engine';
import type { Layout } from '../data/layout.js';
import type { Model } from '../model/network.js';
import { projectMemory } from '../network/attention.js';
import type { Forward, Multiply } from '../network/forward.js';
import { runStack } from '../network/stack.js';
import { CACHE_PARTS, cacheName, type DecoderPlan } from './decoder-plan.js';
import { inferenceFunction } from './inference.js';
import { listedRows, nextChoices } from './output-layer.js';

/** Every cross-attention block's keys and values: one copy for each sentence, which its whole beam shares. */
function encode(plan: DecoderPlan, forward: Forward, inputs: Tensors): Tensors {
  const outputs = plan.common ? listedRows(plan, forward, inputs) : {};
  for (const block of Object.keys(plan.pass.memories)) {
    for (let layer = 0; layer < plan.layers; layer++) {
      const memory = forward.crossMemory({ ...forward.site(plan.pass.name), layer, block });
      for (const part of CACHE_PARTS) outputs[cacheName(block, layer, part)] = memory[part];
    }
  }
  return outputs;
}

/** A step's grid has no empty cell, and with one row for each sentence it is in the order of the rows already. */
function stepLayout({ network, single }: DecoderPlan, layout: Layout): Layout {
  const { heads, width } = network.shape;
  const move = (x: Tensor, cells: Tensor) => gather(reshape(x, [-1, width / heads]), cells);
  return {
    ...layout,
    splitHeads: (rows) => (single ? reshape(rows, [-1, heads, 1, width / heads]) : move(rows, layout.byHead.rowOfCell)),
    joinHeads: (grid) => reshape(single ? grid : move(grid, layout.byHead.cellOfRow), [-1, width]),
  };
}

/** One step, in which a sentence's rows stand where training has its positions. */
function step(plan: DecoderPlan, forward: Forward, inputs: Tensors): Tensors {
  const { pass, onDevice } = plan;
  const remembered = (name: string) => (onDevice ? gather(inputs[name], inputs.batchRows) : inputs[name]);
  const past = (name: string) =>
    onDevice ? gather(reshape(inputs[name], [-1, inputs[name].shape[3]!]), inputs.pastCells) : inputs[name];
  const visible = concat([inputs.ownRow, inputs.ancestry], 3);
  const toCache: Tensors = {};
  const whole = forward.site(pass.name);

  const output = runStack({ ...whole, layout: stepLayout(plan, whole.layout) }, (site, rows) => {
    const { block, layer, layout } = site;
    const own = block === 'self' ? projectMemory(site, rows, layout, visible) : undefined;
    const [keys, values] = CACHE_PARTS.map((part) => {
      const name = cacheName(block, layer, part);
      if (!own) return remembered(name);
      const all = concat([own[part], past(name)], 2);
      toCache[name] = onDevice ? all : own[part];
      return all;
    });
    return { keys, values, bias: own?.bias ?? forward.site(pass.memories[block]).layout.paddingBias };
  });
  // Each output costs the runtime's binding as much as a few nodes.
  const cached = onDevice ? toCache : { fresh: concat(Object.values(toCache), 0) };
  return { ...cached, ...nextChoices(plan, output, remembered) };
}

export type DecoderGraphs = Record<'encode' | 'step', TensorFunction>;

/** The model's decoder pass one token at a time, with the same layers as training. */
export function decoderGraphs(model: Model, plan: DecoderPlan, multiply?: Multiply): DecoderGraphs {
  return {
    encode: inferenceFunction(model, (forward, inputs) => encode(plan, forward, inputs), multiply),
    step: inferenceFunction(model, (forward, inputs) => step(plan, forward, inputs), multiply),
  };
}
