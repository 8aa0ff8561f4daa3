import type { ErrorCode } from '@honyaku/common';
import type { Execution, HostTensors } from '@honyaku/engine';
import type { GraphName, Part, SearchSetup } from './batch-searcher.js';
import type { FinishedPath } from './path.js';

export interface WorkerData {
  setup: SearchSetup;
  execution: Execution;
  /** Shared memory, with one of the values below. */
  gate: Int32Array;
}

/** To end a thread while it is inside the runtime aborts the process, so an exiting process shuts each worker's gate. */
export const Gate = { inside: 0, outside: 1, shut: 2 } as const;

/** A worker answers a batch with `found` or `error`, and on the way asks for each graph that it lacks. */
export type ToWorker = { batch: Part[] } | { onnx?: Uint8Array } | { close: true };
export type FromWorker =
  { found: FinishedPath[][] } | { error: unknown; code?: ErrorCode } | { needs: GraphName; example: HostTensors };
