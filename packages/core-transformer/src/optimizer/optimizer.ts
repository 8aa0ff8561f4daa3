import { mul, sub, type Tensor, type Tensors } from '@honyaku/engine';

export interface UpdateInputs {
  weights: Tensors;
  gradients: Tensors;
  state: Tensors;
  /** The values of `scalars`, as tensors. */
  scalars: Tensors;
}

/** A rule for changing weights, as a function of tensors. Its state starts as zeros. Each tensor may be a stack of several. */
export interface Optimizer {
  stateShapes: Record<string, number[]>;
  /** What changes from one update to the next, which a graph must take as inputs. `update` counts from 1. */
  scalars: (rate: number, update: number) => Record<string, number>;
  apply(inputs: UpdateInputs): { weights: Tensors; state: Tensors };
}

/** Weight decay that is not mixed into the gradient, then the step. Vectors, which are biases and gains, do not decay. */
export function descend(weight: Tensor, change: Tensor, rate: Tensor, weightDecay: number): Tensor {
  return sub(weightDecay > 0 && weight.rank > 1 ? mul(weight, sub(1, mul(rate, weightDecay))) : weight, change);
}
