import * as tf from '@tensorflow/tfjs-core';
import type { DataType, Tensor } from '../host-tensor.js';
import { positiveAxis, primitive } from './primitive.js';

/** In `shape`, 0 keeps the length of that axis and one -1 takes what is left. Use them for every length that varies. */
export function reshape(x: Tensor, shape: number[]): Tensor {
  const kept = shape.map((length, axis) => length || x.shape[axis]);
  return primitive({
    inputs: [x],
    shape: () => tf.util.inferFromImplicitShape(kept, x.size),
    dtype: x.dtype as DataType,
    eager: () => tf.reshape(x, kept),
    lower: (graph, [x]) => graph.node('Reshape', [x, graph.integers(shape)]),
    gradient: (dy, [x]) => [reshapeLike(dy, x)],
  });
}

export function reshapeLike(x: Tensor, like: Tensor): Tensor {
  return primitive({
    inputs: [x],
    fixed: [like],
    shape: () => like.shape,
    eager: () => tf.reshape(x, like.shape),
    lower: (graph, [x, like]) => graph.node('Reshape', [x, graph.shapeOf(like)]),
    gradient: (dy, [x]) => [reshapeLike(dy, x)],
  });
}

/** Inserts an axis of length 1; -1 puts it last. */
export function expandDims(x: Tensor, axis: number): Tensor {
  const inserted = axis < 0 ? axis + x.rank + 1 : axis;
  return primitive({
    inputs: [x],
    shape: () => x.shape.toSpliced(inserted, 0, 1),
    dtype: x.dtype as DataType,
    eager: () => tf.expandDims(x, inserted),
    lower: (graph, [x]) => graph.node('Unsqueeze', [x, graph.integers([inserted])]),
    gradient: (dy, [x]) => [reshapeLike(dy, x)],
  });
}

/** Axis `i` of the result is axis `order[i]` of `x`. */
export function transpose(x: Tensor, order: number[]): Tensor {
  const inverse = order.map((_, axis) => order.indexOf(axis));
  return primitive({
    inputs: [x],
    shape: () => order.map((axis) => x.shape[axis]),
    eager: () => tf.transpose(x, order),
    lower: (graph, operands) => graph.node('Transpose', operands, { perm: order }),
    gradient: (dy) => [transpose(dy, inverse)],
  });
}

export function concat(parts: Tensor[], axis: number): Tensor {
  const joined = positiveAxis(parts[0], axis);
  const length = parts.reduce((total, part) => total + part.shape[joined], 0);
  return primitive({
    inputs: parts,
    shape: () => parts[0].shape.with(joined, length),
    eager: () => tf.concat(parts, joined),
    lower: (graph, operands) => graph.node('Concat', operands, { axis: joined }),
    gradient: (dy, saved) => parts.map((_, index) => partOf(dy, saved.slice(0, -1), index, joined)),
  });
}

/** The piece of `whole` that lies where `parts[index]` does in the parts' concatenation. */
function partOf(whole: Tensor, parts: Tensor[], index: number, axis: number): Tensor {
  const lengths = parts.map((part) => part.shape[axis]);
  return primitive({
    fixed: [whole, ...parts],
    shape: () => parts[index].shape,
    eager: () => tf.split(whole, lengths, axis)[index],
    lower(graph, [whole, ...parts]) {
      const each = parts.map((part) => graph.lengthOf(part, axis));
      return graph.multiNode('Split', [whole, graph.node('Concat', each, { axis: 0 })], { axis }, parts.length)[index];
    },
  });
}

/** Positions `start` to `end - 1` along an axis of fixed length, such as the heads. */
export function slice(x: Tensor, axis: number, start: number, end: number): Tensor {
  const cut = positiveAxis(x, axis);
  const along = (value: number) => x.shape.map((_, i) => (i === cut ? value : 0));
  return primitive({
    inputs: [x],
    shape: () => x.shape.with(cut, end - start),
    eager: () => tf.slice(x, along(start), x.shape.with(cut, end - start)),
    lower: (graph, [x]) => graph.node('Slice', [x, ...[start, end, cut].map((value) => graph.integers([value]))]),
    gradient: (dy) => [padWithZeros(dy, along(start), along(x.shape[cut] - end))],
  });
}

/** Equal parts along the first axis, whose length is fixed. No gradient passes through it. */
export function split(x: Tensor, count: number): Tensor[] {
  if (count === 1) return [x];
  const length = x.shape[0] / count;
  return Array.from({ length: count }, (_, index) =>
    primitive({
      fixed: [x],
      shape: () => x.shape.with(0, length),
      eager: () => tf.slice(x, index * length, length),
      lower: (graph, [x]) =>
        graph.device === 'webgpu' // where an op has only a few buffers
          ? graph.node('Slice', [x, graph.integers([index * length]), graph.integers([(index + 1) * length])])
          : graph.multiNode('Split', [x], { num_outputs: count }, count)[index],
    }),
  );
}

/** Adds zeros before and after each axis. No gradient passes through it. */
function padWithZeros(x: Tensor, before: number[], after: number[]): Tensor {
  const paddings = before.map((count, axis): [number, number] => [count, after[axis]]);
  return primitive({
    fixed: [x],
    shape: () => x.shape.map((length, axis) => before[axis] + length + after[axis]),
    eager: () => tf.pad(x, paddings),
    lower: (graph, [x]) => graph.node('Pad', [x, graph.integers([...before, ...after])]),
  });
}
