import * as tf from '@tensorflow/tfjs-core';
import type { DataType, Tensor } from '../host-tensor.js';
import { ElementType } from '../onnx/graph.js';
import { positiveAxis, primitive } from './primitive.js';

/** 0, 1, 2, … along one axis of `x`, as floats. Its other axes have length 1, so it broadcasts against `x`. */
export function indexAlong(x: Tensor, axis: number): Tensor {
  const counted = positiveAxis(x, axis);
  const lying = (length: number) => x.shape.map((_, i) => (i === counted ? length : 1));
  return primitive({
    fixed: [x],
    shape: () => lying(x.shape[counted]),
    eager: () => tf.reshape(tf.range(0, x.shape[counted]), lying(-1)),
    lower(graph, [x]) {
      const [zero, one] = [0n, 1n].map((value) => graph.constant(BigInt64Array.of(value), []));
      const range = graph.node('Range', [zero, graph.node('Squeeze', [graph.lengthOf(x, counted)]), one]);
      return graph.node('Reshape', [
        graph.node('Cast', [range], { to: ElementType.float32 }),
        graph.integers(lying(-1)),
      ]);
    },
  });
}

/** The same numbers in another type, with fractions dropped. No gradient passes through it. */
export function cast(x: Tensor, dtype: DataType): Tensor {
  return primitive({
    fixed: [x],
    shape: () => x.shape,
    dtype,
    eager: () => tf.cast(x, dtype),
    lower: (graph, operands) => graph.node('Cast', operands, { to: ElementType[dtype] }),
  });
}
