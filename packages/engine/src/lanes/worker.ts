import { on } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { isHonyakuError } from '@honyaku/common';
import type { Execution } from '../execution.js';
import type { HostTensors } from '../host-tensor.js';
import { openSession } from '../onnx/session.js';
import { buffersOf, Lane, type Answer, type Call } from './lane.js';

const port = parentPort!;
const lane = new Lane((model: Uint8Array) => openSession(model, workerData as Execution));

// One call at a time, in order. Ending by a call matters too: to stop a thread in the middle of a run aborts the process.
for await (const [{ method, args }] of on(port, 'message') as AsyncIterable<[Call]>) {
  try {
    const result = await (lane[method] as (...args: unknown[]) => Promise<HostTensors | undefined>)(...args);
    port.postMessage({ result } satisfies Answer, buffersOf(result));
  } catch (error) {
    port.postMessage({ error: error as Error, code: isHonyakuError(error) ? error.code : undefined } satisfies Answer);
  }
  if (method === 'close') break;
}
