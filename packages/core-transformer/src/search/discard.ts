import { MessageChannel } from 'node:worker_threads';
import type { HostTensor } from '@honyaku/engine';

/** Below this, the collector frees memory more cheaply. */
const LEAST_BYTES = 2 ** 15;

/** What is sent into a closed port is freed at once. */
const { port1: nowhere } = new MessageChannel();
nowhere.close();

/**
 * Frees a program's output, which nothing may read again. Every output is new memory, and left to the collector it
 * sets off a full collection several times a second, and is never reused while the CPU's cache still holds it.
 */
export function discard(data?: HostTensor['data']): void {
  if (data && data.buffer.byteLength >= LEAST_BYTES) nowhere.postMessage(null, [data.buffer as ArrayBuffer]);
}
