import type { Tensor } from '../host-tensor.js';
import { add, log, mul, sub } from './elementwise.js';
import { gather, pick } from './indexing.js';
import { linear, matMul } from './matrix.js';
import { withGradient } from './primitive.js';
import { mean, sum } from './reduce.js';
import { expandDims, reshape } from './shape.js';
import { softmax } from './softmax.js';

/** Keeps the log finite where a probability underflows. A token's loss so stops near 85; its gradient is still exact. */
const LEAST_PROBABILITY = 1e-37;

/** The layer from states to logits. */
export interface Projection {
  weight: Tensor; // [vocabulary, width]
  bias?: Tensor; // [vocabulary]
}

/** The log of the sum of each row's exponentiated logits, `[tokens]`, found from any one of them and its probability. */
function logPartition(states: Tensor, { weight, bias }: Projection, anyIds: Tensor): Tensor {
  const forward = () => {
    const logits = linear(states, weight, bias); // [tokens, vocabulary]
    const probabilities = softmax(logits);
    const value = sub(pick(logits, anyIds), log(add(pick(probabilities, anyIds), LEAST_PROBABILITY)));
    return { value, saved: [states, weight, probabilities] };
  };
  return withGradient(
    bias ? [states, weight, bias] : [states, weight],
    forward,
    (dy, [states, weight, probabilities]) => {
      const column = expandDims(dy, 1); // [tokens, 1]
      const dStates = mul(matMul(probabilities, weight), column);
      const dWeight = matMul(probabilities, mul(states, column), { transposeA: true });
      return [dStates, dWeight, ...(bias ? [reshape(matMul(expandDims(dy, 0), probabilities), [-1])] : [])];
    },
  );
}

/**
 * Each token's cross-entropy `[tokens]`, from `states` `[tokens, width]`, against a target that spreads `smoothing`
 * evenly over the vocabulary, as PyTorch's does.
 *
 * It includes the projection because the logits are by far the largest tensor of a step. The target's logit and the
 * mean logit are linear in the states, so only one softmax and the three products ever touch them.
 */
export function smoothedCrossEntropy(
  states: Tensor,
  projection: Projection,
  targets: Tensor,
  smoothing: number,
): Tensor {
  const expected = (table: Tensor) => add(mul(gather(table, targets), 1 - smoothing), mul(mean(table, 0), smoothing));
  const expectedLogit = sum(mul(states, expected(projection.weight)), 1);
  const loss = sub(logPartition(states, projection, targets), expectedLogit);
  return projection.bias ? sub(loss, expected(projection.bias)) : loss;
}
