import { HonyakuError } from '@honyaku/common';
import type { Conditions } from '@honyaku/corpus';
import { constant, createProgram, mapValues, type Execution, type Program, type Tensors } from '@honyaku/engine';
import { rowCount } from '../data/batch.js';
import { cutBatches } from '../data/batcher.js';
import type { Example } from '../data/example.js';
import { groupBy } from '../group-by.js';
import type { Direction, Pass } from '../model/architecture.js';
import type { Model, Network } from '../model/network.js';
import { Forward } from '../network/forward.js';

/** Outside training, attention's grids are padded to a multiple of this. */
export const PADDING = 8;

/** A program with the weights built in, which lets the runtime pack them for its matrix products once. */
export function inferenceProgram(
  { network, weights }: Model,
  execution: Execution,
  fn: (forward: Forward, inputs: Tensors) => Tensors,
): Program {
  return createProgram((inputs) => fn(new Forward(network, mapValues(weights, constant), inputs), inputs), execution);
}

/**
 * Batches together only examples that are padded alike. A sum over more padding may round differently, so this is what
 * makes a sentence's result the same to the last bit, whatever is beside it.
 */
export function evenBatches<Item extends { example: Example }>(
  items: Item[],
  passes: Pass[],
  tokens: number,
  maxSentences = Infinity,
): Item[][] {
  const padded = ({ example }: Item) => passes.map((pass) => Math.ceil(rowCount(example, pass) / PADDING) * PADDING);
  return [...groupBy(items, (item) => padded(item).join()).values()].flatMap((group) => {
    const length = Math.max(...padded(group[0]), tokens / maxSentences);
    const batches = cutBatches(group.keys(), [group.map(() => length)], tokens);
    return batches.map((batch) => batch.map((index) => group[index]));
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
