// Workers load this file, so it imports no tfjs.
import { HonyakuError } from '@honyaku/common';
import type { Device, Gpu } from '../execution.js';

export const INSTALL: Record<Gpu, string> = {
  cuda:
    "on Linux x64, install NVIDIA's driver, CUDA and cuDNN 9, then run: " +
    'ONNXRUNTIME_NODE_INSTALL=cuda12 npm explore onnxruntime-node -- node script/install.js',
  webgpu: "install the GPU's driver, and on Linux the Vulkan loader (libvulkan1 on Debian and Ubuntu)",
  'tfjs-gpu': "install NVIDIA's driver, CUDA 11 and cuDNN 8, then run: npm install @tensorflow/tfjs-node-gpu",
};

export function missingDevice(device: Gpu, problem: string, cause?: unknown): HonyakuError {
  return new HonyakuError('device', `The device ${device} cannot be used (${problem}); ${INSTALL[device]}.`, { cause });
}

/** How ONNX Runtime says that it cannot start a device, and what that means. */
const ABSENCES: [RegExp, string][] = [
  [/Failed to load shared library/, "ONNX Runtime's CUDA files, or the libraries that they need, are missing"],
  [/CUDA failure (35|100|101)\b/, 'CUDA finds no card, or the driver is too old'],
  [/Failed to get a WebGPU (adapter|device)/, 'WebGPU finds no adapter'],
  [/backend not found|is unsupported: '/, 'ONNX Runtime is built without it on this platform'],
];

/**
 * How ONNX Runtime, cuBLAS and TensorFlow say that memory ran out. WebGPU reports the buffer that it could not make
 * only when that is used, and a tensor far over its size limit as too many buffers.
 */
const EXHAUSTION =
  /Failed to allocate memory|bad_alloc|out of memory|ALLOC_FAILED|OOM when allocating|\[Invalid Buffer|exceeds the max buffer size|Too many storage buffers/i;

/** Turns the failures that a user can mend into errors that say how. */
export function explainFailure(error: unknown, device: Device = 'cpu'): unknown {
  const message = error instanceof Error ? error.message : '';
  const problem = ABSENCES.find(([pattern]) => pattern.test(message))?.[1];
  if (problem && device !== 'cpu') return missingDevice(device, problem, error);
  if (!EXHAUSTION.test(message)) return error;
  const cure = 'use smaller batches, a narrower beam or a smaller model';
  return new HonyakuError('memory', `The device ${device} ran out of memory; ${cure}.`, { cause: error });
}
