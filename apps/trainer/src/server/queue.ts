import { refusal } from './refusal.js';

/** The requests that have been accepted and not answered, which together may cost no more than a limit. */
export class Queue {
  private readonly jobs = new Set<Promise<unknown>>();
  characters = 0;
  isClosed = false;

  constructor(private readonly limit: number) {}

  get requests(): number {
    return this.jobs.size;
  }

  /** Refuses at once if there is no room. An empty queue has room for anything, or a client would retry for ever. */
  async run<Result>(characters: number, work: () => Promise<Result>): Promise<Result> {
    if (this.isClosed) throw refusal('The server is stopping; try again later.', 503);
    if (this.requests > 0 && this.characters + characters > this.limit)
      throw refusal(`Slowdown: the queue holds at most ${this.limit} characters; try again later.`, 429);
    const job = work();
    this.jobs.add(job);
    this.characters += characters;
    try {
      return await job;
    } finally {
      this.jobs.delete(job);
      this.characters -= characters;
    }
  }

  /** Accepts no more, and waits for those that it has. */
  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.allSettled(this.jobs);
  }
}
