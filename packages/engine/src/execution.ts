import { availableParallelism } from 'node:os';

/** In the order in which `auto` tries them, before the CPU. */
export const GPUS = ['cuda', 'webgpu', 'tfjs-gpu'] as const;

export type Gpu = (typeof GPUS)[number];
export type Device = 'cpu' | Gpu;

export interface Execution {
  /** The default is the CPU. `chooseDevice` finds the best one. */
  device?: Device;
  /** Run op by op on the current tfjs backend. It is far slower, but tensors can be printed. */
  eager?: boolean;
  /** Threads for a compiled program. The default is one for each core. */
  threads?: number;
  /** An existing folder, into which each compiled program writes ONNX Runtime's profile when it is disposed. */
  profile?: string;
}

export const threadsOf = ({ threads = availableParallelism() }: Execution) => threads;

export const isEager = ({ eager, device }: Execution) => eager === true || device === 'tfjs-gpu';

/** Whether a program's outputs can stay in the device's memory. ONNX Runtime's Node binding has no way to on CUDA. */
export const keepsTensors = ({ device }: Execution) => device === 'webgpu' || device === 'tfjs-gpu';
