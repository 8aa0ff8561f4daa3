import * as tf from '@tensorflow/tfjs-core';
import { constant, mapValues, type Tensor, type Tensors } from './host-tensor.js';
import { broadcastLike } from './ops/reduce.js';

/**
 * Evaluates `fn`, and the gradient of its scalar `loss` with respect to each of `variables`. A variable that the loss
 * does not depend on gets zeros. Whatever else `fn` returns comes back beside the loss.
 */
export function valueAndGradients<Values extends Tensors & { loss: Tensor }>(
  fn: () => Values,
  variables: Tensors,
): { values: Values; gradients: Tensors } {
  const names = Object.keys(variables);
  let kept: Tensors = {};
  const forward = () => {
    const values = fn();
    // The tape frees everything but the loss before it goes backward.
    kept = mapValues(values, (value) => tf.keep(tf.clone(value)));
    return values.loss;
  };
  const { grads } = tf.engine().gradients(forward, Object.values(variables), undefined, true);
  const values = mapValues(kept, (value) => tf.clone(value)) as Values;
  tf.dispose(kept);
  const found = new Map<string, Tensor | undefined>(names.map((name, index) => [name, grads[index]]));
  return { values, gradients: mapValues(variables, (x, name) => found.get(name) ?? broadcastLike(constant(0), x)) };
}
