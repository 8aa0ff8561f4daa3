import * as tf from '@tensorflow/tfjs-core';
import { constant, mapValues, type DataType, type HostTensors } from './host-tensor.js';
import type { TensorFunction } from './onnx/trace.js';

/** Uses whichever backend the application has loaded, and tfjs's plain JavaScript one if it has loaded none. */
async function readyBackend(): Promise<void> {
  if (tf.engine().backendNames().length === 0) {
    await import('@tensorflow/tfjs-backend-cpu');
    // At first use it would print an advertisement for tfjs-node.
    Object.assign(tf.backend(), { firstUse: false });
  }
  await tf.ready();
}

/** Runs a function op by op, so that its tensors can be read as it goes. */
export class EagerProgram {
  constructor(private readonly fn: TensorFunction) {}

  async run(values: HostTensors): Promise<HostTensors> {
    await readyBackend();
    const outputs = tf.tidy(() => this.fn(mapValues(values, constant)));
    try {
      // The copy keeps an output from sharing memory with an input or a constant.
      return mapValues(outputs, (tensor) => ({ data: tensor.dataSync<DataType>().slice(), shape: tensor.shape }));
    } finally {
      tf.dispose(outputs);
    }
  }

  async dispose(): Promise<void> {}
}
