import { HonyakuError } from '@honyaku/common';
import { createProgram, isEager, threadsOf, toOnnx, type Execution, type HostTensors } from '@honyaku/engine';
import type { Model } from '../model/network.js';
import { countParameters } from '../model/parameters.js';
import { int8Products } from '../network/int8.js';
import { total } from '../total.js';
import { BatchSearcher, type GraphName, type Part, type SearchSetup } from './batch-searcher.js';
import { decoderGraphs, type DecoderGraphs } from './decoder-graphs.js';
import { isCached } from './decoder-plan.js';
import type { SearchSettings } from './options.js';
import { paddedBatches } from './padding.js';
import type { FinishedPath } from './path.js';
import { Pool } from './pool.js';
import { SearchWorker } from './search-worker.js';

const onCpu = ({ device = 'cpu' }: Execution) => device === 'cpu';

/**
 * The most rows and source tokens in a batch. A larger one shares each reading of the weights more widely, which a wide
 * model needs, and a smaller one stays in the CPU's cache.
 */
const BATCH = {
  narrow: { rows: 96, tokens: 1536 },
  wide: { rows: 192, tokens: 4096 },
  gpu: { rows: 1024, tokens: 16_384 },
};
/** With fewer rows for each worker, a step's time is that of reading the weights, which threads share better. */
const LEAST_WORKER_ROWS = 8;
/** Workers start once about a second's work has been asked for: this many tokens times rows times parameters. */
const WORK_FOR_WORKERS = 3e10;
/** Each thread that shares a step needs about this many parameters, or waking it costs more than it saves. */
const PARAMETERS_PER_THREAD = 3e6;
/** What a worker holds, for the weights and their packed copies, and for itself. */
const workerBytes = (parameters: number) => 12 * parameters + 200e6;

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

/**
 * Cuts parts into batches, and decides where each is searched. A thread with a batch to itself does more than its share
 * of one batch split among threads, so large jobs go to workers. Where a batch runs changes no bit of its results.
 */
export class Scheduler {
  private readonly graphs: DecoderGraphs[];
  private readonly recorded = new Map<string, { onnx: Uint8Array; sent: number }>();
  private readonly parameters: number;
  private readonly local: Pool;
  private readonly workers: Pool;
  private work = 0;

  constructor(
    models: readonly Model[],
    private readonly setup: SearchSetup,
    private readonly execution: SearchExecution,
  ) {
    this.graphs = models.map((model, member) =>
      decoderGraphs(model, setup.plans[member], setup.settings.int8 ? int8Products(model) : undefined),
    );
    this.parameters = total(models.map(({ network }) => countParameters(network.parameters)));
    const threads = Math.min(threadsOf(execution), Math.ceil(this.parameters / PARAMETERS_PER_THREAD));
    const open = ({ member, graph }: GraphName) =>
      createProgram(this.graphs[member][graph], { ...execution, threads }, isCached);
    this.local = new Pool(1, () => new BatchSearcher(setup, open));
    const count = execution.workers ?? this.usualWorkers();
    const each = { profile: execution.profile, threads: Math.max(1, Math.floor(threadsOf(execution) / count)) };
    this.workers = new Pool(count, () => new SearchWorker(setup, each, (name, example) => this.record(name, example)));
  }

  async search(parts: Part[]): Promise<Map<Part, FinishedPath[]>> {
    const { rows } = this.setup.settings;
    this.work += total(parts.map(({ ids }) => ids.length)) * rows * this.parameters;
    const isLarge = this.work >= WORK_FOR_WORKERS && parts.length > 1 && parts.length * rows >= 2 * LEAST_WORKER_ROWS;
    const pool = this.workers.size > 0 && (isLarge || this.execution.workers) ? this.workers : this.local;
    const found = new Map<Part, FinishedPath[]>();
    await Promise.all(
      this.cut(parts, pool.size).map(async (batch) => {
        (await pool.search(batch)).forEach((paths, index) => found.set(batch[index], paths));
      }),
    );
    return found;
  }

  async dispose(): Promise<void> {
    await Promise.all([this.local.dispose(), this.workers.dispose()]);
  }

  /** Into batches within the limits, whose number is as far as it can be a multiple of the searchers'. */
  private cut(parts: Part[], searchers: number): Part[][] {
    const { plans, settings } = this.setup;
    const { network, encoders, padding } = plans[0];
    const limit = BATCH[!onCpu(this.execution) ? 'gpu' : network.shape.width < 512 ? 'narrow' : 'wide'];
    const even = (all: number, most: number) => all / searchers / Math.ceil(all / searchers / most);
    const tokens = total(parts.map(({ ids }) => ids.length + padding.multiple));
    const sentences = Math.max(even(parts.length, limit.rows / settings.rows), LEAST_WORKER_ROWS / settings.rows);
    const share = tokens > searchers * limit.tokens ? even(tokens, limit.tokens) : limit.tokens;
    return paddedBatches(parts, encoders, padding, { tokens: share, sentences: Math.ceil(sentences) });
  }

  private usualWorkers(): number {
    if (isEager(this.execution) || !onCpu(this.execution)) return 0;
    const affordable = Math.floor(process.availableMemory() / 2 / workerBytes(this.parameters));
    const count = Math.min(threadsOf(this.execution), affordable);
    return count > 1 ? count : 0;
  }

  private record({ member, graph }: GraphName, example: HostTensors): Uint8Array {
    const key = `${member} ${graph}`;
    const entry = this.recorded.get(key) ?? { onnx: toOnnx(this.graphs[member][graph], example), sent: 0 };
    // A graph holds the weights, so it is kept only until every worker has it.
    if (++entry.sent < this.workers.size) this.recorded.set(key, entry);
    else this.recorded.delete(key);
    return entry.onnx;
  }
}
