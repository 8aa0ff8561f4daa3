import * as tf from '@tensorflow/tfjs-core';
import type { Tensor } from '../host-tensor.js';
import { exp, mul, sub } from './elementwise.js';
import { primitive } from './primitive.js';
import { sum } from './reduce.js';

/** Over the last axis. */
export function softmax(x: Tensor): Tensor {
  return primitive({
    inputs: [x],
    shape: () => x.shape,
    eager: () => tf.softmax(x),
    lower: (graph, operands) => graph.node('Softmax', operands),
    gradient: (dy, [, y]) => [mul(y, sub(dy, sum(mul(dy, y), -1, true)))],
  });
}

/** Over the last axis. */
export function logSoftmax(x: Tensor): Tensor {
  return primitive({
    inputs: [x],
    shape: () => x.shape,
    eager: () => tf.logSoftmax(x),
    lower(graph, [x]) {
      if (graph.device !== 'webgpu') return graph.node('LogSoftmax', [x]);
      const last = graph.integers([-1]);
      const shifted = graph.node('Sub', [x, graph.node('ReduceMax', [x, last])]);
      const total = graph.node('ReduceSum', [graph.node('Exp', [shifted]), last]);
      return graph.node('Sub', [shifted, graph.node('Log', [total])]);
    },
    gradient: (dy, [, y]) => [sub(dy, mul(exp(y), sum(dy, -1, true)))],
  });
}
