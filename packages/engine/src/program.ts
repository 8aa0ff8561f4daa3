import { HonyakuError } from '@honyaku/common';
import { CompiledProgram } from './compiled.js';
import type { Value, Values } from './devices/device-tensor.js';
import { EagerProgram } from './eager.js';
import { GPUS, isEager, type Execution } from './execution.js';
import type { HostTensor, HostTensors } from './host-tensor.js';
import type { TensorFunction } from './onnx/trace.js';

export interface Program<Output extends Value = HostTensor> {
  /** Every run takes inputs of the same names, types and unnamed axes as the first. */
  run(inputs: Values): Promise<Record<string, Output>>;
  /** Frees the runtime's memory. */
  dispose(): Promise<void>;
}

/** Tells, by its name, whether an output should stay on the device. */
export type Keep = (output: string) => boolean;

export function checkExecution({ device = 'cpu', eager }: Execution): void {
  if (!['cpu', ...GPUS].includes(device)) {
    throw new HonyakuError('option', `There is no device "${device}"; use cpu, ${GPUS.join(', ')} or chooseDevice().`);
  }
  if (eager && (device === 'cuda' || device === 'webgpu')) {
    throw new HonyakuError('option', `The device ${device} cannot run eagerly; use cpu or tfjs-gpu.`);
  }
}

export function createProgram(fn: TensorFunction, execution?: Execution): Program;
/** The outputs that `keep` picks stay on the device, if it is one that `keepsTensors`. The caller must `release` them. */
export function createProgram(fn: TensorFunction, execution: Execution, keep: Keep): Program<Value>;
export function createProgram(fn: TensorFunction, execution: Execution = {}, keep: Keep = () => false): Program<Value> {
  checkExecution(execution);
  return isEager(execution) ? new EagerProgram(fn, execution, keep) : new CompiledProgram(fn, execution, keep);
}

/** Makes a program, runs it once and frees it. */
export async function runOnce(fn: TensorFunction, inputs: Values, execution?: Execution): Promise<HostTensors> {
  const program = createProgram(fn, execution);
  try {
    return await program.run(inputs);
  } finally {
    await program.dispose();
  }
}
