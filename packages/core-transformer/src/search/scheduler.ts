import { createProgram, toOnnx, type HostTensors } from '@honyaku/engine';
import type { Model } from '../model/network.js';
import { countParameters } from '../model/parameters.js';
import { int8Products } from '../network/int8.js';
import { total } from '../total.js';
import { BatchSearcher, type GraphName, type Part, type SearchSetup } from './batch-searcher.js';
import { decoderGraphs, type DecoderGraphs } from './decoder-graphs.js';
import { isCached } from './decoder-plan.js';
import { onCpu, shareThreads, type SearchExecution } from './execution.js';
import { paddedBatches } from './padding.js';
import type { FinishedPath } from './path.js';
import { Pool } from './pool.js';
import { SearchWorker } from './search-worker.js';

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

export type Found = Map<Part, FinishedPath[]>;

/** Searches any number of parts. Where they have to wait, `signal` may withdraw them. */
export interface PartSearcher {
  search(parts: Part[], signal?: AbortSignal): Promise<Found>;
  dispose(): Promise<void>;
}

/**
 * Cuts parts into batches, and decides where each is searched. A thread with a batch to itself does more than its share
 * of one batch split among threads, so large jobs go to workers. Where a batch runs changes no bit of its results.
 */
export class Scheduler implements PartSearcher {
  private readonly graphs: DecoderGraphs[];
  private readonly recorded = new Map<string, { onnx: Uint8Array; sent: number }>();
  private readonly parameters: number;
  private readonly local: Pool;
  private readonly workers: Pool;
  private readonly limit: { rows: number; tokens: number };
  private work = 0;

  constructor(
    models: readonly Model[],
    private readonly setup: SearchSetup,
    execution: SearchExecution,
    /** Keeps even small jobs off the calling thread, where the device allows. */
    private readonly alwaysWorkers = Boolean(execution.workers),
  ) {
    this.limit = BATCH[!onCpu(execution) ? 'gpu' : setup.plans[0].network.shape.width < 512 ? 'narrow' : 'wide'];
    this.graphs = models.map((model, member) =>
      decoderGraphs(model, setup.plans[member], setup.settings.int8 ? int8Products(model) : undefined),
    );
    this.parameters = total(models.map(({ network }) => countParameters(network.parameters)));
    const { local, workers, inWorker } = shareThreads(execution, this.parameters, alwaysWorkers);
    const open = ({ member, graph }: GraphName) => createProgram(this.graphs[member][graph], local, isCached);
    this.local = new Pool(1, () => new BatchSearcher(setup, open));
    this.workers = new Pool(workers, () => new SearchWorker(setup, inWorker, this.record.bind(this)));
  }

  /** How many batches can be searched at once, and the most parts in one. */
  get capacity() {
    return { batches: this.workers.size || 1, parts: Math.ceil(this.limit.rows / this.setup.settings.rows) };
  }

  search(parts: Part[]): Promise<Found> {
    return this.searchAmong(parts, Infinity);
  }

  /** Shares the parts among no more searchers than this, unless the limits on a batch call for more. */
  async searchAmong(parts: Part[], searchers: number): Promise<Found> {
    const { rows } = this.setup.settings;
    this.work += total(parts.map(({ ids }) => ids.length)) * rows * this.parameters;
    const isLarge = this.work >= WORK_FOR_WORKERS && parts.length > 1 && parts.length * rows >= 2 * LEAST_WORKER_ROWS;
    const pool = this.workers.size > 0 && (isLarge || this.alwaysWorkers) ? this.workers : this.local;
    const found: Found = new Map();
    await Promise.all(
      this.cut(parts, Math.min(searchers, pool.size)).map(async (batch) => {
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
    const { encoders, padding } = plans[0];
    const { limit } = this;
    const even = (all: number, most: number) => all / searchers / Math.ceil(all / searchers / most);
    const tokens = total(parts.map(({ ids }) => ids.length + padding.multiple));
    const sentences = Math.max(even(parts.length, limit.rows / settings.rows), LEAST_WORKER_ROWS / settings.rows);
    const share = tokens > searchers * limit.tokens ? even(tokens, limit.tokens) : limit.tokens;
    return paddedBatches(parts, encoders, padding, { tokens: share, sentences: Math.ceil(sentences) });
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
