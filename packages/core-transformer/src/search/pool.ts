import type { Part, Searcher } from './batch-searcher.js';
import type { FinishedPath } from './path.js';

/** Gives each batch to the next free searcher, in the order asked. It starts another only when all are busy. */
export class Pool implements Searcher {
  private readonly all: Searcher[] = [];
  private readonly free: Searcher[] = [];
  private readonly waiting: { resolve: (searcher: Searcher) => void; reject: (error: Error) => void }[] = [];
  private readonly running = new Set<Promise<unknown>>();

  constructor(
    readonly size: number,
    private readonly start: () => Searcher,
  ) {}

  async search(batch: Part[]): Promise<FinishedPath[][]> {
    if (this.free.length === 0 && this.all.length < this.size) {
      this.all.push(this.start());
      this.free.push(this.all.at(-1)!);
    }
    let searcher =
      this.free.pop() ?? (await new Promise<Searcher>((resolve, reject) => this.waiting.push({ resolve, reject })));
    // A server would otherwise fail for ever after one crash.
    if (searcher.failure) searcher = this.all[this.all.indexOf(searcher)] = this.start();
    const result = searcher.search(batch);
    this.running.add(result);
    try {
      return await result;
    } finally {
      this.running.delete(result);
      if (this.waiting.length > 0) this.waiting.shift()!.resolve(searcher);
      else this.free.push(searcher);
    }
  }

  async dispose(): Promise<void> {
    for (const { reject } of this.waiting.splice(0)) reject(new Error('The translator was disposed of.'));
    while (this.running.size > 0) await Promise.allSettled(this.running);
    this.free.length = 0;
    await Promise.all(this.all.splice(0).map((searcher) => searcher.dispose()));
  }
}
