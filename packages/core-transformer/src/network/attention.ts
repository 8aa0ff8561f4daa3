import { add, concat, fromGrid, matMul, mul, reshape, slice, softmax, toGrid, type Tensor } from '@honyaku/engine';
import type { Layout } from '../data/layout.js';
import type { PassSite } from './stack.js';

/** One attention block of a pass: `self`, or the name of a memory. */
export interface BlockSite extends PassSite {
  layer: number;
  block: string;
}

export interface AttentionSite extends BlockSite {
  queries: Tensor; // [sentence, head, query, headWidth]
  /** `[sentence, head, key, headWidth]`. In search, self-attention's keys are those that the beam still needs, in no fixed order. */
  keys: Tensor;
}

/** What a block attends to. */
export interface Memory {
  keys: Tensor; // [sentence, head, key, headWidth]
  values: Tensor; // [sentence, head, key, headWidth]
  /** Added to the scores, to hide keys. */
  bias: Tensor;
}

export interface Attention {
  /** After the plug-ins and the mask, `[sentence, head, query, key]`. */
  scores: Tensor;
  /** Their softmax, before any dropout. */
  weights: Tensor;
}

const nameOf = ({ pass, layer, block }: BlockSite) => `${pass.stack}.${layer}.${block}`;

const project = (site: BlockSite, part: string, rows: Tensor) => site.forward.dense(`${nameOf(site)}.${part}`, rows);

/** Gathers rows `[tokens, width]` to `[sentence, head, length, headWidth]`. */
function toHeads(site: BlockSite, projected: Tensor, layout: Layout): Tensor {
  const { heads } = site.forward.network.shape;
  return layout.splitHeads?.(projected) ?? toGrid(reshape(projected, [0, heads, -1]), layout.byHead);
}

function fromHeads(grid: Tensor, layout: Layout): Tensor {
  return layout.joinHeads?.(grid) ?? reshape(fromGrid(grid, layout.byHead), [0, -1]);
}

export function projectMemory(site: BlockSite, states: Tensor, layout: Layout, bias: Tensor): Memory {
  const [keys, values] = ['key', 'value'].map((part) => toHeads(site, project(site, part, states), layout));
  return { keys, values, bias };
}

/** Attends from rows `[tokens, width]`, and gives rows of the same shape. */
export function attend(site: BlockSite, rows: Tensor, { keys, values, bias }: Memory): Attention & { output: Tensor } {
  const { forward, layout, pass, layer, block } = site;
  const { shape, plugins } = forward.network;
  const flatQueries = plugins.reduce(
    (queries, plugin) => plugin.attentionQueries?.(queries, site) ?? queries,
    project(site, 'query', rows),
  );
  const queries = toHeads(site, flatQueries, layout);
  const products = mul(matMul(queries, keys, { transposeB: true }), (shape.width / shape.heads) ** -0.5);
  const changed = plugins.reduce(
    (scores, plugin) => plugin.attentionScores?.(scores, { ...site, queries, keys }) ?? scores,
    products,
  );
  const scores = add(changed, bias);
  const weights = softmax(scores);
  const dropped = forward.dropout(weights, `${pass.name}.${layer}.${block}.weights`, 'attentionDropout');
  const mixed = fromHeads(matMul(dropped, values), layout); // [tokens, width]
  return { scores, weights, output: project(site, 'output', mixed) };
}

/** One head of `[sentence, head, ...]`, as `[sentence, 1, ...]`. */
export function selectHead(x: Tensor, head: number): Tensor {
  return slice(x, 1, head, head + 1);
}

/** `scores` with one head's replaced by `replacement` `[sentence, 1, query, key]`. */
export function replaceHead(scores: Tensor, head: number, replacement: Tensor): Tensor {
  const between = (start: number, end: number) => (start < end ? [slice(scores, 1, start, end)] : []);
  return concat([...between(0, head), replacement, ...between(head + 1, scores.shape[1] as number)], 1);
}
