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
    const { local, workers, inWorker } = shareThreads(execution, this.parameters);
    const open = ({ member, graph }: GraphName) => createProgram(this.graphs[member][graph], local, isCached);
    this.local = new Pool(1, () => new BatchSearcher(setup, open));
    this.workers = new Pool(workers, () => new SearchWorker(setup, inWorker, this.record.bind(this)));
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

  private record({ member, graph }: GraphName, example: HostTensors): Uint8Array {
    const key = `${member} ${graph}`;
    const entry = this.recorded.get(key) ?? { onnx: toOnnx(this.graphs[member][graph], example), sent: 0 };
    // A graph holds the weights, so it is kept only until every worker has it.
    if (++entry.sent < this.workers.size) this.recorded.set(key, entry);
    else this.recorded.delete(key);
    return entry.onnx;
  }
}
