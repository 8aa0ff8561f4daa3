import { Worker } from 'node:worker_threads';
import { HonyakuError } from '@honyaku/common';
import { builtFile } from '../built-file.js';
import type { Execution } from '../execution.js';
import type { HostTensors } from '../host-tensor.js';
import { buffersOf, type Answer, type Call } from './lane.js';

/** A `Lane` in a worker thread. */
export class WorkerLane {
  private readonly worker: Worker;
  private readonly waiting: ((answer: Answer) => void)[] = [];
  private failure?: { error: Error };

  constructor(execution: Execution) {
    this.worker = new Worker(builtFile('worker'), { workerData: execution, execArgv: [] });
    this.worker.on('message', (answer: Answer) => this.waiting.shift()!(answer));
    this.worker.on('error', (error: Error) => {
      this.failure = { error };
      for (const settle of this.waiting.splice(0)) settle(this.failure);
    });
    this.worker.unref();
  }

  load = async (name: string, model: Uint8Array) => void (await this.call({ method: 'load', args: [name, model] }));
  hold = async (tensors: HostTensors) => void (await this.call({ method: 'hold', args: [tensors] }, tensors));
  run = (name: string, replace?: boolean) => this.call({ method: 'run', args: [name, replace] });
  read = (names: string[]) => this.call({ method: 'read', args: [names] });
  close = async () => void (this.failure ?? (await this.call({ method: 'close', args: [] })));

  private async call(call: Call, moved?: HostTensors): Promise<HostTensors> {
    this.worker.postMessage(call, buffersOf(moved));
    // Only a worker with work to do keeps the process alive.
    this.worker.ref();
    const answer: Answer = this.failure ?? (await new Promise<Answer>((resolve) => this.waiting.push(resolve)));
    if (this.waiting.length === 0) this.worker.unref();
    if ('error' in answer) throw answer.code ? new HonyakuError(answer.code, answer.error.message) : answer.error;
    return answer.result ?? {};
  }
}
