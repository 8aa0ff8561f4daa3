import { upload } from '../devices/upload.js';
import { isEager, threadsOf, type Execution } from '../execution.js';
import { mapValues, type HostTensors } from '../host-tensor.js';
import { toOnnx } from '../onnx/serialize.js';
import { openSession } from '../onnx/session.js';
import type { TensorFunction } from '../onnx/trace.js';
import { checkExecution, createProgram } from '../program.js';
import { Lane } from './lane.js';
import { packRuns, repeatedModel, unpackResults, type Stage } from './repeat.js';
import { WorkerLane } from './worker-lane.js';

type Source = TensorFunction | Uint8Array;

/**
 * Places where functions run side by side, each keeping its tensors between runs.
 *
 * A thread with a graph to itself does more than its share of one graph split among threads, whose ops are too small to
 * share well. With too few threads, eagerly or on a GPU, the lanes take turns in this thread, and give the same results.
 */
export class Lanes {
  private readonly lanes: (WorkerLane | Lane<Source>)[];
  /** For each lane, the functions last loaded under each name. */
  private readonly loaded: Map<string, TensorFunction[]>[];
  /** For each lane, what it holds, without the values: enough to record a function. */
  private readonly examples: HostTensors[];
  private readonly models = new WeakMap<TensorFunction, Uint8Array>();

  constructor(
    count: number,
    private readonly execution: Execution = {},
  ) {
    checkExecution(execution);
    const { device = 'cpu', profile } = execution;
    const threads = threadsOf(execution);
    this.lanes = Array.from({ length: count }, (_, index) =>
      isEager(execution) || device !== 'cpu' || threads < count
        ? new Lane<Source>((source, keep) =>
            typeof source === 'function' ? createProgram(source, execution, keep) : openSession(source, execution),
          )
        : new WorkerLane({ threads: Math.floor((threads + index) / count), profile }),
    );
    this.loaded = this.lanes.map(() => new Map<string, TensorFunction[]>());
    this.examples = this.lanes.map(() => ({}));
  }

  /** Hands tensors over to a lane, as inputs for every later run. The caller must not use their memory again. */
  async hold(index: number, tensors: HostTensors): Promise<void> {
    this.note(index, tensors);
    await this.lanes[index].hold(tensors);
  }

  /** The same, for tensors that many runs will read. They move to the device, if it can keep them. */
  async store(index: number, tensors: HostTensors): Promise<void> {
    const lane = this.lanes[index];
    this.note(index, tensors);
    await (lane instanceof WorkerLane ? lane.hold(tensors) : lane.hold(await upload(tensors, this.execution)));
  }

  /** The same, for tensors that stay the caller's. It must not change them while the lane still needs them. */
  lend(index: number, tensors: HostTensors): Promise<void> {
    const moves = this.lanes[index] instanceof WorkerLane;
    return this.store(index, moves ? mapValues(tensors, (x) => ({ ...x, data: x.data.slice() })) : tensors);
  }

  /**
   * Runs `fn` on what the lane holds. An output with the name of a held tensor replaces it, and the others are returned.
   * The lane keeps the function compiled until another comes under the same `name`.
   */
  async run(index: number, name: string, fn: TensorFunction): Promise<HostTensors> {
    const lane = this.lanes[index];
    if (!this.isLoaded(index, name, [fn])) {
      await (lane instanceof WorkerLane ? lane.load(name, this.modelOf(fn, index)) : lane.load(name, fn));
      this.loaded[index].set(name, [fn]);
    }
    return lane.run(name);
  }

  /**
   * Runs the stages in turn, `rounds` times over, in one compiled call, and gives what each stage's runs returned. That
   * spares the copies which CUDA makes of every held tensor at each call. If `accept` refuses the results, or the call
   * fails, the held tensors stay as they were.
   */
  async repeat(
    index: number,
    stages: Stage[],
    rounds: number,
    accept: (results: HostTensors[][]) => boolean = () => true,
  ) {
    const lane = this.lanes[index];
    const name = `repeat ${stages.length}`;
    const functions = stages.map(({ fn }) => fn);
    if (!this.isLoaded(index, name, functions)) {
      await lane.load(name, repeatedModel(stages, this.examples[index], this.execution.device));
      this.loaded[index].set(name, functions);
    }
    await lane.hold(packRuns(stages, rounds));
    const outputs = await lane.run(name, false);
    const results = unpackResults(stages, outputs);
    const replacements = Object.entries(outputs).filter(([output]) => output in this.examples[index]);
    if (accept(results)) await lane.hold(Object.fromEntries(replacements));
    return results;
  }

  /** Copies of tensors that a lane holds. */
  read(index: number, names: string[]): Promise<HostTensors> {
    return this.lanes[index].read(names);
  }

  /** Frees the threads and their memory, for good. */
  async close(): Promise<void> {
    await Promise.all(this.lanes.splice(0).map((lane) => lane.close()));
  }

  private note(index: number, tensors: HostTensors): void {
    Object.assign(
      this.examples[index],
      mapValues(tensors, (tensor) => ({ ...tensor, data: tensor.data.slice(0, 0) })),
    );
  }

  private isLoaded(index: number, name: string, functions: TensorFunction[]): boolean {
    return this.loaded[index].get(name)?.every((fn, place) => fn === functions[place]) ?? false;
  }

  private modelOf(fn: TensorFunction, index: number): Uint8Array {
    return this.models.getOrInsertComputed(fn, () => toOnnx(fn, this.examples[index]));
  }
}
