import { add, constant, gather, layerNorm, mul, relu, swish, type Tensor } from '@honyaku/engine';
import type { Layout } from '../data/layout.js';
import type { Pass } from '../model/architecture.js';
import { attend, type Attention, type BlockSite, type Memory } from './attention.js';
import type { Forward } from './forward.js';
import { positionTable } from './positions.js';

/** One pass over one batch, as a hook sees it. */
export interface PassSite {
  forward: Forward;
  pass: Pass;
  layout: Layout;
  /** The input tokens, `[tokens]`. */
  ids: Tensor;
  /** A feature of the pass's sequence, `[tokens]`. Where `present` is 0 the value is 0 and stands for nothing. */
  feature(name: string): { values: Tensor; present: Tensor };
}

export interface PassOutput extends PassSite {
  states: Tensor; // [tokens, width]
  /** For each layer, its blocks by name: `self` and the memories. */
  attention: Record<string, Attention>[];
}

/** Gives a block its keys and values. Training computes them; search takes most of them from its cache. */
export type MemorySource = (site: BlockSite, rows: Tensor) => Memory;

function embed(site: PassSite): Tensor {
  const { forward, pass, layout, ids } = site;
  const { shape, plugins } = forward.network;
  const words = mul(gather(forward.vocabularyLayer(pass.language).weight, ids), Math.sqrt(shape.width));
  const tokens = plugins.reduce((rows, plugin) => plugin.embedTokens?.(rows, site) ?? rows, words);
  const placed = add(tokens, gather(constant(positionTable(shape)), layout.positions));
  const changed = plugins.reduce((rows, plugin) => plugin.embed?.(rows, site) ?? rows, placed);
  return forward.dropout(changed, `${pass.name}.embedding`);
}

function normalise({ forward }: PassSite, name: string, rows: Tensor): Tensor {
  return layerNorm(rows, forward.parameter(`${name}.norm.scale`), forward.parameter(`${name}.norm.shift`));
}

function runLayer(site: PassSite & { layer: number }, input: Tensor, memoryOf: MemorySource) {
  const { forward, pass, layer } = site;
  const { shape, stacks, plugins } = forward.network;
  const name = `${pass.stack}.${layer}`;
  const attention: Record<string, Attention> = {};

  const residual = (part: string, rows: Tensor, branch: (rows: Tensor) => Tensor | undefined) => {
    const change = branch(shape.norm === 'pre' ? normalise(site, `${name}.${part}`, rows) : rows);
    const total = change ? add(rows, forward.dropout(change, `${pass.name}.${layer}.${part}`)) : rows;
    return shape.norm === 'pre' ? total : normalise(site, `${name}.${part}`, total);
  };
  const read = (block: string, rows: Tensor) => {
    const { output, ...seen } = attend({ ...site, block }, rows, memoryOf({ ...site, block }, rows));
    attention[block] = seen;
    return output;
  };
  const readMemories = (rows: Tensor) => {
    const blocks = Object.keys(pass.memories);
    if (blocks.length === 0) return undefined;
    const each = Object.fromEntries(blocks.map((block) => [block, read(block, rows)]));
    const joined = plugins.map((plugin) => plugin.joinMemories?.(each, site)).find(Boolean);
    return joined ?? Object.values(each).reduce((total, part) => add(total, part));
  };
  const feedForward = (rows: Tensor) => {
    const hidden = { relu, swish }[shape.activation](forward.dense(`${name}.feedForward.in`, rows));
    return forward.dense(`${name}.feedForward.out`, hidden);
  };

  let states = residual('self', input, (rows) => read('self', rows));
  if (stacks[pass.stack].memories.length > 0) states = residual('memory', states, readMemories);
  return { states: residual('feedForward', states, feedForward), attention };
}

/** Embeds a pass's tokens and runs them through its stack. */
export function runStack(site: PassSite, memoryOf: MemorySource): PassOutput {
  const { shape, stacks } = site.forward.network;
  const attention: PassOutput['attention'] = [];
  let states = embed(site);
  for (let layer = 0; layer < stacks[site.pass.stack].layers; layer++) {
    ({ states, attention: attention[layer] } = runLayer({ ...site, layer }, states, memoryOf));
  }
  return { ...site, attention, states: shape.norm === 'pre' ? normalise(site, site.pass.stack, states) : states };
}
