import { totalmem } from 'node:os';
import { HonyakuError } from '@honyaku/common';
import { isEager, threadsOf, type Execution } from '@honyaku/engine';
import type { SearchSettings } from './options.js';

/** Each thread that shares a step needs about this many parameters, or waking it costs more than it saves. */
const PARAMETERS_PER_THREAD = 3e6;
/** What a worker holds, for the weights and their packed copies, and for itself. */
const workerBytes = (parameters: number) => 12 * parameters + 200e6;

export const onCpu = ({ device = 'cpu' }: Execution) => device === 'cpu';

export interface SearchExecution extends Execution {
  /**
   * How many worker threads do all the searching, or 0 for none. By default large jobs on the CPU get one for each
   * thread, as far as memory allows, and small ones run on the calling thread.
   */
  workers?: number;
}

export function checkSearchExecution(execution: SearchExecution, { int8 }: SearchSettings): void {
  const { device, workers = 0 } = execution;
  const refuse = (message: string) => new HonyakuError('option', message);
  if (int8 && !onCpu(execution)) throw refuse(`The device ${device} cannot run int8; leave int8 out, or use the cpu.`);
  if (!Number.isInteger(workers) || workers < 0 || workers > 1024) {
    throw refuse(`There cannot be ${workers} workers; give a whole number from 0 to 1024.`);
  }
  if (workers > 0 && (isEager(execution) || !onCpu(execution))) {
    throw refuse('Workers run only compiled graphs on the CPU; leave out the workers, or the device and eager.');
  }
}

function usualWorkers(execution: Execution, parameters: number, always: boolean): number {
  if (isEager(execution) || !onCpu(execution)) return 0;
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  const count = Math.min(threadsOf(execution), Math.floor(memory / 2 / workerBytes(parameters)));
  return count > 1 ? count : Number(always);
}

/**
 * How to run a model of this size on the calling thread, how many workers to allow, and how to run it in each.
 * `always` allows a worker even where it is no faster.
 */
export function shareThreads(execution: SearchExecution, parameters: number, always = false) {
  const workers = execution.workers ?? usualWorkers(execution, parameters, always);
  const amongst = (searchers: number) =>
    Math.max(1, Math.floor(Math.min(threadsOf(execution) / searchers, 1 + parameters / PARAMETERS_PER_THREAD)));
  return {
    local: { ...execution, threads: amongst(1) },
    workers,
    inWorker: { profile: execution.profile, threads: amongst(workers) },
  };
}
