import { createRequire } from 'node:module';
import util from 'node:util';
import * as tf from '@tensorflow/tfjs-core';
import { dataTypeOf, type DataType, type HostTensor, type Tensor } from '../host-tensor.js';
import type { DeviceTensor } from './device-tensor.js';
import { missingDevice } from './failures.js';

const BINDING = '@tensorflow/tfjs-node-gpu';

/** Makes TensorFlow's native library tfjs's backend. */
export async function startTfjsGpu(): Promise<void> {
  // The binding calls these two, which Node 23 removed.
  Object.assign(util, { isArray: Array.isArray, isNullOrUndefined: (value: unknown) => (value ?? null) === null });
  // TensorFlow would otherwise take all of the card's memory, and describe it at length.
  process.env.TF_FORCE_GPU_ALLOW_GROWTH ??= 'true';
  process.env.TF_CPP_MIN_LOG_LEVEL ??= '2';
  try {
    createRequire(import.meta.url)(BINDING);
  } catch (cause) {
    throw missingDevice('tfjs-gpu', `${BINDING} does not load`, cause);
  }
  if (tf.getBackend() !== 'tensorflow') await tf.setBackend('tensorflow');
  // With no card the binding runs on the CPU, and says nothing.
  const { isUsingGpuDevice } = tf.backend() as { isUsingGpuDevice?: boolean };
  if (!isUsingGpuDevice) throw missingDevice('tfjs-gpu', 'TensorFlow finds no GPU');
}

export function tfjsTensor(handle: Tensor): DeviceTensor<Tensor> {
  return {
    handle,
    dtype: handle.dtype as DataType,
    shape: handle.shape,
    // The copy keeps the result from sharing memory with an input or a constant.
    download: () => Promise.resolve(handle.dataSync<DataType>().slice()),
    dispose: () => handle.dispose(),
  };
}

/** A tensor made from an array stays on the host, and is copied at each use. The result of an op is on the card. */
export function uploadToTfjs(value: HostTensor): DeviceTensor<Tensor> {
  const dtype = dataTypeOf(value);
  return tfjsTensor(tf.keep(tf.tidy(() => tf.mul(tf.tensor(value.data, value.shape, dtype), tf.scalar(1, dtype)))));
}
