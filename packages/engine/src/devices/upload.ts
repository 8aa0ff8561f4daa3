import type { Execution } from '../execution.js';
import type { HostTensors } from '../host-tensor.js';
import type { Values } from './device-tensor.js';
import { explainFailure } from './failures.js';
import { startTfjsGpu, uploadToTfjs } from './tfjs-gpu.js';
import { uploadToWebGpu } from './webgpu.js';

/** Copies tensors to the device, where it can keep them. Elsewhere they stay as they are. */
export async function upload(tensors: HostTensors, { device }: Execution): Promise<Values> {
  if (device !== 'webgpu' && device !== 'tfjs-gpu') return tensors;
  const values: Values = {};
  try {
    if (device === 'tfjs-gpu') await startTfjsGpu();
    for (const [name, tensor] of Object.entries(tensors)) {
      const copy = device === 'webgpu' ? await uploadToWebGpu(tensor) : uploadToTfjs(tensor);
      values[name] = { ...copy, axes: tensor.axes };
    }
  } catch (error) {
    throw explainFailure(error, device);
  }
  return values;
}
