// Workers load this file, so it imports no tfjs.
import type { DataType, HostTensor, HostTensors } from '../host-tensor.js';

/** Values in a GPU's memory. Programs on that device take it as an input. Its owner must dispose of it. */
export interface DeviceTensor<Handle = unknown> extends Omit<HostTensor, 'data'> {
  dtype: DataType;
  /** The runtime's own object. */
  handle: Handle;
  download: () => Promise<HostTensor['data']>;
  dispose: () => void;
}

/** A tensor, wherever it lies. */
export type Value = HostTensor | DeviceTensor;
export type Values = Record<string, Value>;

export const isOnDevice = (value: Value): value is DeviceTensor => 'handle' in value;

/** Copies to the host those values that are not there already. */
export async function download(values: Values): Promise<HostTensors> {
  const tensors: HostTensors = {};
  for (const [name, value] of Object.entries(values)) {
    tensors[name] = isOnDevice(value) ? { data: await value.download(), shape: value.shape } : value;
  }
  return tensors;
}

/** Frees those values that are on a device. */
export function release(values: (Value | undefined)[]): void {
  for (const value of values) if (value && isOnDevice(value)) value.dispose();
}
