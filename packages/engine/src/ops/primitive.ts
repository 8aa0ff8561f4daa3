import * as tf from '@tensorflow/tfjs-core';
import type { DataType, Tensor } from '../host-tensor.js';
import type { Graph } from '../onnx/graph.js';
import { activeRecorder } from '../onnx/recorder.js';

/** From the gradient of the result and the saved tensors, the gradient of each input. */
type Gradient = (dy: Tensor, saved: Tensor[]) => Tensor[];

/**
 * Puts a computation on tfjs's tape as one step with its own gradient. Gradients reach `inputs` alone, and
 * `gradient` must use only saved tensors: any that it closes over have been freed by then.
 */
export function withGradient(
  inputs: Tensor[],
  forward: () => { value: Tensor; saved: Tensor[] },
  gradient: Gradient,
): Tensor {
  const step = (...args: (Tensor | tf.GradSaveFunc)[]) => {
    const { value, saved } = forward();
    (args.at(-1) as tf.GradSaveFunc)(saved);
    // The tape frees each gradient that it has added to another, so no two may be the same object.
    const gradFunc = (dy: Tensor, kept: Tensor[]) => tf.tidy(() => gradient(dy, kept).map((dx) => tf.clone(dx)));
    return { value, gradFunc };
  };
  return tf.customGrad(step)(...inputs);
}

interface Primitive {
  /** The operands that have gradients. */
  inputs?: Tensor[];
  /** Operands with none: indices, and tensors that only lend their shape. */
  fixed?: Tensor[];
  /** The result's shape. Only the recorder asks for it. */
  shape: () => number[];
  dtype?: DataType;
  /** The op in stock tfjs, for any real backend. */
  eager: () => Tensor;
  /** The op in ONNX, given the names of the inputs and fixed operands. It must not write down a length that varies. */
  lower: (graph: Graph, operands: string[]) => string;
  /** Its saved tensors are the inputs, the fixed operands and the result, in that order. */
  gradient?: Gradient;
}

/** Applies an op that is not made of others: the one place where the eager and compiled paths part. */
export function primitive({ inputs = [], fixed = [], shape, dtype, eager, lower, gradient }: Primitive): Tensor {
  const operands = [...inputs, ...fixed];
  const forward = () => {
    const recorder = activeRecorder();
    const names = recorder ? operands.map((operand) => recorder.nameOf(operand)) : [];
    const value = recorder?.tensor(lower(recorder.graph, names), shape(), dtype ?? 'float32') ?? eager();
    return { value, saved: gradient ? [...operands, value] : [] };
  };
  return withGradient(inputs, forward, gradient ?? (() => []));
}

export function positiveAxis(x: Tensor, axis: number): number {
  return axis < 0 ? axis + x.rank : axis;
}
