import { mapValues, type HostTensors } from '../host-tensor.js';
import { toOnnx } from '../onnx/serialize.js';
import type { TensorFunction } from '../onnx/trace.js';
import { createProgram, threadsOf, type Execution } from '../program.js';
import { Lane } from './lane.js';
import { WorkerLane } from './worker-lane.js';

/**
 * Places where functions run side by side, each keeping its tensors between runs.
 *
 * A thread with a graph to itself does more than its share of one graph split among threads, whose ops are too small to
 * share well. With too few threads, or eagerly, the lanes take turns in this thread, and give the same results.
 */
export class Lanes {
  private readonly lanes: (WorkerLane | Lane<TensorFunction>)[];
  /** For each lane, the function last loaded under each name. */
  private readonly loaded: Map<string, TensorFunction>[];
  /** For each lane, what it holds, without the values: enough to record a function. */
  private readonly examples: HostTensors[];
  private readonly models = new WeakMap<TensorFunction, Uint8Array>();

  constructor(count: number, execution: Execution = {}) {
    const threads = threadsOf(execution);
    this.lanes = Array.from({ length: count }, (_, index) =>
      execution.eager || threads < count
        ? new Lane((fn: TensorFunction) => createProgram(fn, execution))
        : new WorkerLane(Math.floor((threads + index) / count)),
    );
    this.loaded = this.lanes.map(() => new Map<string, TensorFunction>());
    this.examples = this.lanes.map(() => ({}));
  }

  /** Hands tensors over to a lane, as inputs for every later run. The caller must not use their memory again. */
  async hold(index: number, tensors: HostTensors): Promise<void> {
    Object.assign(
      this.examples[index],
      mapValues(tensors, (tensor) => ({ ...tensor, data: tensor.data.slice(0, 0) })),
    );
    await this.lanes[index].hold(tensors);
  }

  /**
   * Runs `fn` on what the lane holds. An output with the name of a held tensor replaces it, and the others are returned.
   * The lane keeps the function compiled until another comes under the same `name`.
   */
  async run(index: number, name: string, fn: TensorFunction): Promise<HostTensors> {
    const lane = this.lanes[index];
    if (this.loaded[index].get(name) !== fn) {
      await (lane instanceof WorkerLane ? lane.load(name, this.modelOf(fn, index)) : lane.load(name, fn));
      this.loaded[index].set(name, fn);
    }
    return lane.run(name);
  }

  /** Copies of tensors that a lane holds. */
  async read(index: number, names: string[]): Promise<HostTensors> {
    return this.lanes[index].read(names);
  }

  /** Frees the threads and their memory, for good. */
  async close(): Promise<void> {
    await Promise.all(this.lanes.splice(0).map((lane) => lane.close()));
  }

  private modelOf(fn: TensorFunction, index: number): Uint8Array {
    if (!this.models.has(fn)) this.models.set(fn, toOnnx(fn, this.examples[index]));
    return this.models.get(fn)!;
  }
}
