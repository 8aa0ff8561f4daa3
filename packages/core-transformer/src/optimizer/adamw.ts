import { add, div, mul, sqrt, square, type Tensors } from '@honyaku/engine';
import { descend, type Optimizer } from './optimizer.js';

const BETA_1 = 0.9;
const BETA_2 = 0.98;
const EPSILON = 1e-8;

/**
 * AdamW, equal to PyTorch's. The moments are kept as decayed sums, not means: the missing factors join the bias
 * corrections in two scalars, which saves passes over every tensor.
 */
export function adamW(parameters: Record<string, { shape: number[] }>, weightDecay: number): Optimizer {
  const names = Object.keys(parameters);
  return {
    stateShapes: Object.fromEntries(
      names.flatMap((name) => ['first', 'second'].map((moment) => [`${moment}/${name}`, parameters[name].shape])),
    ),
    scalars(rate, update) {
      const first = (1 - BETA_1) / (1 - BETA_1 ** update);
      const second = Math.sqrt((1 - BETA_2) / (1 - BETA_2 ** update));
      return { rate, stepSize: (rate * first) / second, epsilon: EPSILON / second };
    },
    apply({ weights, gradients, state, scalars }) {
      const next: Record<'weights' | 'state', Tensors> = { weights: {}, state: {} };
      for (const name of names) {
        const first = add(mul(state[`first/${name}`], BETA_1), gradients[name]);
        const second = add(mul(state[`second/${name}`], BETA_2), square(gradients[name]));
        const change = mul(div(first, add(sqrt(second), scalars.epsilon)), scalars.stepSize);
        next.weights[name] = descend(weights[name], change, scalars.rate, weightDecay);
        Object.assign(next.state, { [`first/${name}`]: first, [`second/${name}`]: second });
      }
      return next;
    },
  };
}
