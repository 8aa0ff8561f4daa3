import { HonyakuError } from '@honyaku/common';
import * as tf from '@tensorflow/tfjs-core';
import type { DataType, Tensor } from '../host-tensor.js';
import type { Graph } from './graph.js';

const BACKEND = 'honyaku-recorder';

/** A tfjs backend whose tensors hold no values, only the name of a value in an ONNX graph. */
export class Recorder extends tf.KernelBackend {
  private readonly names = new WeakMap<object, string>();

  constructor(readonly graph: Graph) {
    super();
  }

  tensor(name: string, shape: number[], dtype: DataType): Tensor {
    const dataId = {};
    this.names.set(dataId, name);
    return tf.engine().makeTensorFromTensorInfo({ dataId, shape, dtype }, this);
  }

  /** A tensor that the function closed over belongs to another backend, and is taken as a constant. */
  nameOf(tensor: Tensor): string {
    return this.names.get(tensor.dataId) ?? this.graph.constant(tensor.dataSync<DataType>(), tensor.shape);
  }

  override write(values: tf.backend_util.BackendValues, shape: number[]): object {
    if (!(values instanceof Float32Array || values instanceof Int32Array)) {
      throw new HonyakuError('graph', 'A compiled function can hold only float32 and int32 tensors.');
    }
    const dataId = {};
    this.names.set(dataId, this.graph.constant(values, shape));
    return dataId;
  }

  override readSync(): never {
    throw new HonyakuError(
      'graph',
      'A tensor has no values while it is being compiled; return it as an output, or run eagerly (--eager) to look at it.',
    );
  }

  override read(): never {
    return this.readSync();
  }

  override numDataIds = () => 0;
  override disposeData = () => false;
  override incRef = () => {};
  override dispose = () => {};
}

let active: Recorder | undefined;

export function activeRecorder(): Recorder | undefined {
  return active;
}

// tfjs's tape itself uses these two: to save a tensor, and to add up gradients.
for (const kernelName of [tf.Identity, tf.Add]) {
  tf.registerKernel({
    kernelName,
    backendName: BACKEND,
    kernelFunc({ inputs, backend }) {
      const recorder = backend as Recorder;
      const tensors = Object.values(inputs) as Tensor[];
      const names = tensors.map((tensor) => recorder.nameOf(tensor));
      const shape = tensors.map((tensor) => tensor.shape).reduce(tf.backend_util.assertAndGetBroadcastShape);
      const name = kernelName === tf.Add ? recorder.graph.node('Add', names) : names[0];
      return recorder.tensor(name, shape, tensors[0].dtype as DataType);
    },
  });
}

/** Runs `action` with a recorder as tfjs's backend, then puts the earlier backend back. */
export function withRecorder<Result>(graph: Graph, action: (recorder: Recorder) => Result): Result {
  const earlier = tf.getBackend();
  const recorder = new Recorder(graph);
  tf.registerBackend(BACKEND, () => recorder);
  // Both switches finish at once, because neither backend needs to start up.
  void tf.setBackend(BACKEND);
  active = recorder;
  tf.engine().startScope();
  try {
    return action(recorder);
  } catch (error) {
    const kernel = /^Kernel '(\w+)' not registered/.exec(error instanceof Error ? error.message : '')?.[1];
    if (kernel === undefined) throw error;
    const message = `The tfjs op ${kernel} cannot be compiled; use the ops that @honyaku/engine exports.`;
    throw new HonyakuError('graph', message, { cause: error });
  } finally {
    tf.engine().endScope();
    active = undefined;
    tf.removeBackend(BACKEND);
    if (earlier) void tf.setBackend(earlier);
  }
}
