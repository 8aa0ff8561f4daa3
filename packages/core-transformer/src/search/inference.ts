import { HonyakuError } from '@honyaku/common';
import type { Conditions } from '@honyaku/corpus';
import { constant, mapValues, type TensorFunction, type Tensors } from '@honyaku/engine';
import type { Direction } from '../model/architecture.js';
import type { Model, Network } from '../model/network.js';
import { Forward, type Multiply } from '../network/forward.js';

/** A function with the weights built in, which lets the runtime pack them for its matrix products once. */
export function inferenceFunction(
  { network, weights }: Model,
  fn: (forward: Forward, inputs: Tensors) => Tensors,
  multiply?: Multiply,
): TensorFunction {
  return (inputs) => fn(new Forward(network, mapValues(weights, constant), inputs, undefined, multiply), inputs);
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
