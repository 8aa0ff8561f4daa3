import * as tf from '@tensorflow/tfjs-core';
import type { Tensor } from '../host-tensor.js';
import type { Graph } from '../onnx/graph.js';
import { div, mul, sub } from './elementwise.js';
import { matMul } from './matrix.js';
import { primitive, withGradient } from './primitive.js';
import { sum } from './reduce.js';
import { expandDims } from './shape.js';

const EPSILON = 1e-5;

/** The normalised rows, and each row's mean and inverse deviation `[rows, 1]`. ONNX gives all three from one node. */
function normalise(x: Tensor, scale: Tensor, shift: Tensor): Tensor[] {
  const fixed = [x, scale, shift];
  const node = (graph: Graph, operands: string[]) =>
    graph.multiNode('LayerNormalization', operands, { epsilon: { float: EPSILON } }, 3);
  const output = (index: number, eager: () => Tensor) =>
    primitive({
      fixed,
      shape: () => (index === 0 ? x.shape : [x.shape[0], 1]),
      eager,
      lower: (graph, operands) => node(graph, operands)[index],
    });
  const mean = output(1, () => tf.mean(x, 1, true));
  const inverseDeviation = output(2, () => tf.rsqrt(tf.add(tf.mean(tf.squaredDifference(x, mean), 1, true), EPSILON)));
  const value = output(0, () => tf.add(tf.mul(tf.mul(tf.sub(x, mean), inverseDeviation), scale), shift));
  return [value, mean, inverseDeviation];
}

/** Normalises each row of `x` `[rows, width]`, then applies `scale` and `shift` `[width]`. */
export function layerNorm(x: Tensor, scale: Tensor, shift: Tensor): Tensor {
  const forward = () => {
    const [value, mean, inverseDeviation] = normalise(x, scale, shift);
    return { value, saved: [x, scale, mean, inverseDeviation] };
  };
  return withGradient([x, scale, shift], forward, (dy, [x, scale, mean, inverseDeviation]) => {
    const standard = mul(sub(x, mean), inverseDeviation); // [rows, width]
    const weighted = mul(dy, standard);
    // A product with this column is the mean of a scaled row, with no pass to scale it first.
    const averaging = expandDims(div(scale, scale.size), 1); // [width, 1]
    const centred = sub(mul(dy, scale), matMul(dy, averaging));
    const dx = mul(sub(centred, mul(standard, matMul(weighted, averaging))), inverseDeviation);
    return [dx, sum(weighted, 0), sum(dy, 0)];
  });
}
