import { total } from '../total.js';
import type { Part } from './batch-searcher.js';
import type { Found, PartSearcher, Scheduler } from './scheduler.js';

/** A free searcher waits for its usual share of parts for at most this fraction of the time that the last batch took. */
const PATIENCE = 0.25;
const LONGEST_WAIT_MS = 25;

interface Call extends PromiseWithResolvers<Found> {
  /** Shortest first, and taken from the end, so that those in a batch are alike. */
  waiting: Part[];
  size: number;
  found: Found;
  signal?: AbortSignal;
}

/** Fills each batch from all the calls that are waiting, in turn, so that a long one holds up no short one. */
export class Gatherer implements PartSearcher {
  /** In the order of their next turn. */
  private readonly calls = new Set<Call>();
  private readonly running = new Set<Part[]>();
  private waiting = 0;
  /** The parts that were in hand when the last batch ended. Its callers are likely to be back in a moment with as many. */
  private demand = 0;
  private patienceMs = 0;
  private timer?: NodeJS.Timeout;

  constructor(private readonly scheduler: Pick<Scheduler, 'capacity' | 'searchAmong' | 'dispose'>) {}

  search(parts: Part[], signal?: AbortSignal): Promise<Found> {
    const waiting = parts.toSorted((a, b) => a.ids.length - b.ids.length);
    const call: Call = { ...Promise.withResolvers<Found>(), waiting, size: parts.length, found: new Map(), signal };
    this.calls.add(call);
    this.waiting += parts.length;
    // Calls that were made together join before the first is served.
    queueMicrotask(() => this.dispatch());
    return call.promise;
  }

  async dispose(): Promise<void> {
    for (const call of this.calls) this.fail(call, new Error('The translator was disposed of.'));
    await this.scheduler.dispose();
  }

  private get inHand(): number {
    return this.waiting + total([...this.running].map(({ length }) => length));
  }

  private dispatch(): void {
    const { batches, parts } = this.scheduler.capacity;
    while (this.waiting > 0 && this.running.size < batches) {
      const share = Math.min(parts, Math.ceil(Math.max(this.demand, this.inHand) / batches));
      if (this.waiting < Math.min(share, Math.floor(this.demand / batches))) {
        this.timer ??= setTimeout(() => {
          [this.timer, this.demand] = [undefined, 0];
          this.dispatch();
        }, this.patienceMs);
        return;
      }
      clearTimeout(this.timer);
      this.timer = undefined;
      const batch = this.take(share);
      if (batch.size > 0) void this.run(batch);
    }
  }

  private take(count: number): Map<Part, Call> {
    const batch = new Map<Part, Call>();
    // A set's iterator also visits what is added on the way, so this goes round until the batch is full.
    for (const call of this.calls) {
      if (batch.size === count) break;
      if (call.signal?.aborted) this.fail(call, call.signal.reason);
      else {
        batch.set(call.waiting.pop()!, call);
        this.waiting--;
        this.calls.delete(call);
        if (call.waiting.length > 0) this.calls.add(call);
      }
    }
    return batch;
  }

  private async run(batch: Map<Part, Call>): Promise<void> {
    const [parts, began] = [[...batch.keys()], performance.now()];
    this.running.add(parts);
    try {
      for (const [part, paths] of await this.scheduler.searchAmong(parts, 1)) {
        const call = batch.get(part)!;
        if (call.found.set(part, paths).size === call.size) call.resolve(call.found);
      }
    } catch (error) {
      for (const call of batch.values()) this.fail(call, error);
    }
    this.demand = this.inHand;
    this.patienceMs = Math.min(PATIENCE * (performance.now() - began), LONGEST_WAIT_MS);
    this.running.delete(parts);
    // Without workers nothing else would give the event loop a turn between batches.
    setImmediate(() => this.dispatch());
  }

  private fail(call: Call, error: unknown): void {
    this.waiting -= call.waiting.splice(0).length;
    this.calls.delete(call);
    call.reject(error);
  }
}
