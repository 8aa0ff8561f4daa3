import * as tf from '@tensorflow/tfjs-core';
import type { Tensor } from '../host-tensor.js';
import { ElementType } from '../onnx/graph.js';
import { div, mul } from './elementwise.js';
import { positiveAxis, primitive } from './primitive.js';
import { expandDims } from './shape.js';

type Axes = number | number[];

function listAxes(x: Tensor, axes?: Axes): number[] {
  const listed = axes === undefined ? x.shape.map((_, axis) => axis) : [axes].flat();
  return listed.map((axis) => positiveAxis(x, axis)).sort((a, b) => a - b);
}

/** Sums over the given axes, or all of them. */
export function sum(x: Tensor, axes?: Axes, keepDims = false): Tensor {
  const summed = listAxes(x, axes);
  if (summed.length === 0) return x;
  return primitive({
    inputs: [x],
    shape: () => x.shape.flatMap((length, axis) => (!summed.includes(axis) ? [length] : keepDims ? [1] : [])),
    eager: () => tf.sum(x, summed, keepDims),
    lower: (graph, [x]) => graph.node('ReduceSum', [x, graph.integers(summed)], { keepdims: Number(keepDims) }),
    gradient: (dy, [x]) => [broadcastLike(keepDims ? dy : summed.reduce(expandDims, dy), x)],
  });
}

/** The sum of the squares of all elements, in one pass. */
export function sumOfSquares(x: Tensor): Tensor {
  return primitive({
    inputs: [x],
    shape: () => [],
    eager: () => tf.sum(tf.square(x)),
    lower: (graph, operands) => graph.node('ReduceSumSquare', operands, { keepdims: 0 }),
    gradient: (dy, [x]) => [mul(x, mul(dy, 2))],
  });
}

export function mean(x: Tensor, axes?: Axes, keepDims = false): Tensor {
  return listAxes(x, axes).reduce((total, axis) => div(total, lengthOf(x, axis)), sum(x, axes, keepDims));
}

/** The sum of everything that a mask of ones and zeros keeps. */
export function maskedSum(x: Tensor, mask: Tensor): Tensor {
  return sum(mul(x, mask));
}

/** The length of an axis as a scalar tensor. Unlike `x.shape`, it is right in a compiled graph. */
export function lengthOf(x: Tensor, axis: number): Tensor {
  const measured = positiveAxis(x, axis);
  return primitive({
    fixed: [x],
    shape: () => [],
    eager: () => tf.scalar(x.shape[measured]),
    lower: (graph, [x]) =>
      graph.node('Cast', [graph.node('Squeeze', [graph.lengthOf(x, measured)])], { to: ElementType.float32 }),
  });
}

/** Repeats `x` until it has the shape of `like`. */
export function broadcastLike(x: Tensor, like: Tensor): Tensor {
  return primitive({
    inputs: [x],
    fixed: [like],
    shape: () => like.shape,
    eager: () => tf.broadcastTo(x, like.shape),
    lower: (graph, [x, like]) => graph.node('Expand', [x, graph.shapeOf(like)]),
    gradient: (dy, [x]) => [sumToShape(dy, x.shape)],
  });
}

/** Undoes broadcasting. A recorded axis of length 1 is always a fixed one, so the choice of axes holds for every run. */
export function sumToShape(x: Tensor, shape: number[]): Tensor {
  const added = x.rank - shape.length;
  const stretched = shape.flatMap((length, axis) => (length === 1 && x.shape[added + axis] !== 1 ? [axis] : []));
  return sum(sum(x, [...Array(added).keys()]), stretched, true);
}
