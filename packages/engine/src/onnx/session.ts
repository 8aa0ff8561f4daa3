// Workers load this file, so it imports no tfjs.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { InferenceSession, Tensor } from 'onnxruntime-node';
import { isOnDevice, type Value, type Values } from '../devices/device-tensor.js';
import { explainFailure } from '../devices/failures.js';
import { startWebGpu, webGpuTensor } from '../devices/webgpu.js';
import { threadsOf, type Execution } from '../execution.js';
import type { HostTensor } from '../host-tensor.js';
import type { Program } from '../program.js';

/** ONNX has one namespace, and a function may give an output the name of an input. */
export const OUTPUT_PREFIX = 'output:';

function optionsFor(execution: Execution, kept: string[]): InferenceSession.SessionOptions {
  const { device = 'cpu', profile } = execution;
  const onDevice = Object.fromEntries(kept.map((name) => [OUTPUT_PREFIX + name, 'gpu-buffer' as const]));
  return {
    // CUDA's provider multiplies in TF32 unless it is told not to.
    executionProviders: [device],
    intraOpNumThreads: device === 'cpu' ? threadsOf(execution) : 1,
    // `extended` folds transposes into the products beside them, in an op that WebGPU lacks.
    graphOptimizationLevel: device === 'webgpu' ? 'basic' : 'extended',
    // A memory plan would be kept for every shape ever seen.
    enableMemPattern: false,
    logSeverityLevel: 4,
    // Each session has its own threads, which would go on spinning while another session works.
    extra: { session: { force_spinning_stop: '1' } },
    ...(kept.length > 0 && { preferredOutputLocation: onDevice }),
    ...(profile && { enableProfiling: true, profileFilePrefix: join(profile, randomUUID()) }),
  };
}

const toRuntime = (value: Value) =>
  isOnDevice(value) ? (value.handle as Tensor) : new Tensor(value.data, value.shape);

/**
 * Loads an ONNX model as a program. It takes the inputs that the model needs, and passes over any others.
 * The `kept` outputs stay on a WebGPU device.
 */
export async function openSession(
  model: Uint8Array,
  execution: Execution,
  kept: string[] = [],
): Promise<Program<Value>> {
  const fail = (error: unknown): never => {
    throw explainFailure(error, execution.device);
  };
  if (execution.device === 'webgpu') await startWebGpu().catch(fail);
  const session = await InferenceSession.create(model, optionsFor(execution, kept)).catch(fail);
  // A tensor on the device is freed by its session's allocator, so the session must outlive the last of them.
  const users = new Set<object>([session]);
  const leave = async (user: object) => {
    if (users.delete(user) && users.size === 0) await session.release();
  };
  function fromRuntime(tensor: Tensor): Value {
    if (tensor.location !== 'gpu-buffer') return { data: tensor.data as HostTensor['data'], shape: [...tensor.dims] };
    users.add(tensor);
    const dispose = () => {
      tensor.dispose();
      void leave(tensor);
    };
    return { ...webGpuTensor(tensor), dispose };
  }
  return {
    async run(values) {
      const feeds: Record<string, Tensor> = {};
      for (const name of session.inputNames) feeds[name] = toRuntime(values[name]);
      const outputs: Values = {};
      for (const [name, tensor] of Object.entries(await session.run(feeds).catch(fail))) {
        outputs[name.slice(OUTPUT_PREFIX.length)] = fromRuntime(tensor);
      }
      return outputs;
    },
    dispose() {
      if (execution.profile) session.endProfiling();
      return leave(session);
    },
  };
}
