import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { HonyakuError } from '@honyaku/common';
import type { Execution, HostTensors } from '@honyaku/engine';
import type { GraphName, Part, Searcher, SearchSetup } from './batch-searcher.js';
import type { FinishedPath } from './path.js';
import { Gate, type FromWorker, type ToWorker, type WorkerData } from './worker-protocol.js';

/** The built file, as seen from the bundle or from this source file: a worker cannot run TypeScript. */
const SCRIPT = new URL(`${import.meta.url.endsWith('.ts') ? '../../dist' : '.'}/search-worker.js`, import.meta.url);
const LONGEST_RUN_MS = 30_000;

const gates = new Set<Int32Array>();

/** Waits for each worker to finish the op that it is in, and keeps it from starting another. */
function shutGates(): void {
  for (const gate of gates) {
    const deadline = Date.now() + LONGEST_RUN_MS;
    while (Atomics.compareExchange(gate, 0, Gate.outside, Gate.shut) === Gate.inside && Date.now() < deadline) {
      Atomics.wait(gate, 0, Gate.inside, 1);
    }
  }
}

/** A `BatchSearcher` in a worker thread. It takes one batch at a time. */
export class SearchWorker implements Searcher {
  private readonly worker: Worker;
  failure?: Error;

  constructor(
    setup: SearchSetup,
    execution: Execution,
    private readonly record: (name: GraphName, example: HostTensors) => Uint8Array,
  ) {
    const gate = new Int32Array(new SharedArrayBuffer(4)).fill(Gate.inside);
    if (!process.listeners('exit').includes(shutGates)) process.on('exit', shutGates);
    gates.add(gate);
    this.worker = new Worker(SCRIPT, { workerData: { setup, execution, gate } satisfies WorkerData, execArgv: [] });
    this.worker.on('error', (error: Error) => (this.failure = error));
    this.worker.on('exit', () => gates.delete(gate));
  }

  async search(batch: Part[]): Promise<FinishedPath[][]> {
    let answer = await this.ask({ batch });
    while ('needs' in answer) {
      let onnx: Uint8Array;
      try {
        onnx = this.record(answer.needs, answer.example);
      } catch (error) {
        await this.ask({}); // With no graph, the worker gives up the batch.
        throw error;
      }
      answer = await this.ask({ onnx });
    }
    if ('found' in answer) return answer.found;
    // An error loses its class on the way between threads.
    throw answer.code ? new HonyakuError(answer.code, (answer.error as Error).message) : answer.error;
  }

  async dispose(): Promise<void> {
    if (this.failure) return;
    this.worker.ref();
    this.worker.postMessage({ close: true } satisfies ToWorker);
    await once(this.worker, 'exit');
  }

  private async ask(message: ToWorker): Promise<FromWorker> {
    if (this.failure) throw this.failure;
    // Only a worker with work to do keeps the process alive.
    this.worker.ref();
    this.worker.postMessage(message);
    const [answer] = (await once(this.worker, 'message')) as [FromWorker];
    this.worker.unref();
    return answer;
  }
}
