import * as tf from '@tensorflow/tfjs-core';

export type Tensor = tf.Tensor;
export type Tensors = Record<string, Tensor>;
export type DataType = 'float32' | 'int32';

/** Values in JavaScript's own memory: what goes into a program and comes out of it. Nothing needs freeing. */
export interface HostTensor<Data extends Float32Array | Int32Array = Float32Array | Int32Array> {
  data: Data;
  shape: number[];
  /** Names for the axes whose size changes from run to run. Axes of one name are equally long; unnamed ones are fixed. */
  axes?: (string | undefined)[];
}

export type HostTensors = Record<string, HostTensor>;

export function dataTypeOf({ data }: HostTensor): DataType {
  return data instanceof Int32Array ? 'int32' : 'float32';
}

export function sizeOfShape(shape: readonly number[]): number {
  return shape.reduce((size, length) => size * length, 1);
}

export function hostScalar(value: number): HostTensor<Float32Array> {
  return { data: Float32Array.of(value), shape: [] };
}

let makeConstant = (value: HostTensor) => tf.tensor(value.data, value.shape, dataTypeOf(value));

/** A tensor with fixed values, for use inside a program's function. A compiled graph stores it. */
export function constant(value: HostTensor | number): Tensor {
  return typeof value === 'number' ? tf.scalar(value) : makeConstant(value);
}

/** Runs `action` with another way to make constants. */
export function withConstants<Result>(make: typeof makeConstant, action: () => Result): Result {
  const earlier = makeConstant;
  makeConstant = make;
  try {
    return action();
  } finally {
    makeConstant = earlier;
  }
}

export function mapValues<From, To>(
  record: Record<string, From>,
  convert: (value: From, name: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, convert(value, name)]));
}
