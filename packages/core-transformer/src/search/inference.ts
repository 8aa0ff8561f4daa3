import { HonyakuError } from '@honyaku/common';
import type { Conditions } from '@honyaku/corpus';
import { constant, mapValues, type TensorFunction, type Tensors } from '@honyaku/engine';
import { rowCount } from '../data/batch.js';
import type { Example } from '../data/example.js';
import { groupBy } from '../group-by.js';
import type { Direction, Pass } from '../model/architecture.js';
import type { Model, Network } from '../model/network.js';
import { Forward, type Multiply } from '../network/forward.js';
import { total } from '../total.js';

/** Outside training, attention's grids are padded to a multiple of this. */
export const PADDING = 8;

/** A function with the weights built in, which lets the runtime pack them for its matrix products once. */
export function inferenceFunction(
  { network, weights }: Model,
  fn: (forward: Forward, inputs: Tensors) => Tensors,
  multiply?: Multiply,
): TensorFunction {
  return (inputs) => fn(new Forward(network, mapValues(weights, constant), inputs, undefined, multiply), inputs);
}

export const paddedLength = (example: Example, pass: Pass) => Math.ceil(rowCount(example, pass) / PADDING) * PADDING;

/**
 * Batches together only examples that are padded alike. A sum over more padding may round differently, so this is what
 * makes a sentence's result the same to the last bit, whatever is beside it. The longest come first.
 */
export function evenBatches<Item extends { example: Example }>(
  items: Item[],
  passes: Pass[],
  tokens: number,
  maxSentences = Infinity,
): Item[][] {
  const measured = items.map((item) => ({
    item,
    rows: total(passes.map((pass) => rowCount(item.example, pass))),
    padded: passes.map((pass) => paddedLength(item.example, pass)),
  }));
  // Sentences of one length tend to end together, which keeps their batch full.
  measured.sort((a, b) => b.rows - a.rows);
  return [...groupBy(measured, ({ padded }) => padded.join()).values()].flatMap((group) => {
    const most = Math.max(1, Math.min(Math.floor(tokens / Math.max(...group[0].padded)), maxSentences));
    const count = Math.ceil(group.length / most);
    const start = (batch: number) => Math.floor((batch * group.length) / count);
    return Array.from({ length: count }, (_, batch) =>
      group.slice(start(batch), start(batch + 1)).map(({ item }) => item),
    );
  });
}

/** The direction that a request asks for. It refuses conditions that the model would ignore. */
export function directionFor({ directions, plugins }: Network, request: Conditions): Direction {
  for (const condition of ['tags', 'context'] as const) {
    const given = Object.keys(request[condition] ?? {}).length > 0;
    if (given && !plugins.some(({ accepts }) => accepts?.includes(condition))) {
      throw new HonyakuError('input', `This model was not trained with ${condition}; leave "${condition}" out.`);
    }
  }
  const direction = directions.find(({ name }) => name === (request.direction ?? name));
  if (direction) return direction;
  const known = directions.map(({ name }) => name).join(', ');
  throw new HonyakuError('input', `This model has no direction "${request.direction}"; use one of: ${known}.`);
}
