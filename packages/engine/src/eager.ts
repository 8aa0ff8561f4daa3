import * as tf from '@tensorflow/tfjs-core';
import { download, isOnDevice, release, type DeviceTensor, type Value, type Values } from './devices/device-tensor.js';
import { explainFailure } from './devices/failures.js';
import { startTfjsGpu, tfjsTensor, uploadToTfjs } from './devices/tfjs-gpu.js';
import { keepsTensors, type Execution } from './execution.js';
import { constant, mapValues, withConstants, type HostTensor, type Tensor, type Tensors } from './host-tensor.js';
import type { TensorFunction } from './onnx/trace.js';
import type { Keep } from './program.js';

/** Uses whichever backend the application has loaded, and tfjs's plain JavaScript one if it has loaded none. */
async function readyBackend(): Promise<void> {
  if (tf.engine().backendNames().length === 0) {
    await import('@tensorflow/tfjs-backend-cpu');
    // At first use it would print an advertisement for tfjs-node.
    Object.assign(tf.backend(), { firstUse: false });
  }
  await tf.ready();
}

const asTensor = (value: Value) => (isOnDevice(value) ? (value.handle as Tensor) : constant(value));

/** Runs a function op by op, so that its tensors can be read as it goes. */
export class EagerProgram {
  /** The last run's constants, such as a translator's weights, which stay on a GPU for the next. */
  private constants = new Map<HostTensor['data'], DeviceTensor<Tensor>>();

  constructor(
    private readonly fn: TensorFunction,
    private readonly execution: Execution,
    private readonly keep: Keep,
  ) {}

  async run(values: Values): Promise<Values> {
    const onGpu = keepsTensors(this.execution);
    await (onGpu ? startTfjsGpu() : readyBackend());
    const returned: Values = {};
    try {
      // Each output becomes a tensor of its own, even one that is also an input.
      const outputs = tf.tidy(() => mapValues(this.apply(mapValues(values, asTensor), onGpu), (x) => tf.clone(x)));
      const kept: Values = {};
      for (const [name, tensor] of Object.entries(outputs)) {
        (onGpu && this.keep(name) ? kept : returned)[name] = tfjsTensor(tensor);
      }
      return { ...kept, ...(await download(returned)) };
    } catch (error) {
      throw explainFailure(error, this.execution.device);
    } finally {
      release(Object.values(returned));
    }
  }

  dispose(): Promise<void> {
    release([...this.constants.values()]);
    this.constants.clear();
    return Promise.resolve();
  }

  private apply(inputs: Tensors, onGpu: boolean): Tensors {
    if (!onGpu) return this.fn(inputs);
    const earlier = this.constants;
    this.constants = new Map();
    const used = this.constants;
    const stored = (value: HostTensor) => {
      const found = used.get(value.data) ?? earlier.get(value.data) ?? uploadToTfjs(value);
      used.set(value.data, found);
      earlier.delete(value.data);
      return tf.reshape(found.handle, value.shape);
    };
    try {
      return withConstants(stored, () => this.fn(inputs));
    } finally {
      release([...earlier.values()]);
    }
  }
}
