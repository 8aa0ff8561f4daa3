// Workers load this file, so it imports no tfjs.
import { InferenceSession, Tensor } from 'onnxruntime-node';
import type { DataType, HostTensor } from '../host-tensor.js';
import type { DeviceTensor } from './device-tensor.js';

/** Reading a GPU buffer through the binding aborts the process, so values cross in a graph that only copies its input. */
type Crossing = Record<'up' | 'down', InferenceSession>;

let crossings: Promise<Record<DataType, Crossing>> | undefined;

async function openCrossing(dtype: DataType): Promise<Crossing> {
  const { serialize } = await import('../onnx/serialize.js');
  const [inputs, outputs] = [{ x: { dtype } }, { x: { dtype, value: 'x' } }];
  const model = serialize({ inputs, outputs, nodes: [], constants: new Map() });
  const options = { executionProviders: ['webgpu'], intraOpNumThreads: 1, logSeverityLevel: 4 } as const;
  return {
    up: await InferenceSession.create(model, { ...options, preferredOutputLocation: 'gpu-buffer' }),
    down: await InferenceSession.create(model, options),
  };
}

/** The sessions stay open for good: releasing the last one would destroy the device under any tensor still on it. */
export function startWebGpu() {
  return (crossings ??= (async () => ({
    float32: await openCrossing('float32'),
    int32: await openCrossing('int32'),
  }))());
}

async function cross(way: keyof Crossing, x: Tensor): Promise<Tensor> {
  const session = (await startWebGpu())[x.type as DataType][way];
  return (await session.run({ x }))[session.outputNames[0]];
}

export function webGpuTensor(handle: Tensor): DeviceTensor<Tensor> {
  return {
    handle,
    dtype: handle.type as DataType,
    shape: [...handle.dims],
    download: async () => (await cross('down', handle)).data as HostTensor['data'],
    dispose: () => handle.dispose(),
  };
}

export async function uploadToWebGpu({ data, shape }: HostTensor): Promise<DeviceTensor> {
  return webGpuTensor(await cross('up', new Tensor(data, shape)));
}
