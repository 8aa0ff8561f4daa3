import { availableParallelism } from 'node:os';
import { CompiledProgram } from './compiled.js';
import { EagerProgram } from './eager.js';
import type { HostTensors } from './host-tensor.js';
import type { TensorFunction } from './onnx/trace.js';

export interface Execution {
  device?: 'auto' | 'cpu';
  /** Run op by op on the current tfjs backend. It is far slower, but tensors can be printed. */
  eager?: boolean;
  /** Threads for a compiled program. The default is one for each core. */
  threads?: number;
}

export interface Program {
  /** Every run takes inputs of the same names, types and unnamed axes as the first. */
  run(inputs: HostTensors): Promise<HostTensors>;
  /** Frees the runtime's memory. */
  dispose(): Promise<void>;
}

export const threadsOf = ({ threads = availableParallelism() }: Execution) => threads;

export function createProgram(fn: TensorFunction, execution: Execution = {}): Program {
  return execution.eager ? new EagerProgram(fn) : new CompiledProgram(fn, threadsOf(execution));
}

/** Makes a program, runs it once and frees it. */
export async function runOnce(fn: TensorFunction, inputs: HostTensors, execution?: Execution): Promise<HostTensors> {
  const program = createProgram(fn, execution);
  try {
    return await program.run(inputs);
  } finally {
    await program.dispose();
  }
}
