import type { StepCache } from '@honyaku/core-transformer';

/** Ctrl-C stopped a training, which has saved itself. */
export class Interrupted extends Error {}

export interface Work<Result> {
  kind: string;
  /** What it is called in the list of work. It is no part of the key, so renaming a row redoes nothing. */
  label: string;
  /** JSON of all that the result depends on besides `needs`, with hashes standing for files. */
  inputs: unknown;
  /** The steps whose files it reads. It is keyed by the hash of what they made. */
  needs?: Step<{ hash: string }>[];
  /** A step that must come first, but is no part of the key. */
  after?: Step;
  make: (folder: string) => Promise<Result>;
  /** False if what it made has been changed or removed since, and must be made again. */
  isIntact?(folder: string, result: Result): boolean;
}

/** One piece of an experiment's work, which has a place in the cache once those that it needs are done. */
export class Step<Result = unknown> {
  constructor(
    private readonly cache: StepCache,
    private readonly work: Work<Result>,
  ) {}

  get label(): string {
    return this.work.label;
  }

  get isDone(): boolean {
    if (this.work.needs?.some((step) => !step.isDone)) return false;
    const result = this.kept().result();
    return result !== undefined && (this.work.isIntact?.(this.folder, result) ?? true);
  }

  get folder(): string {
    return this.kept().folder;
  }

  /** Only for a step that is done. */
  get result(): Result {
    return this.kept().result()!;
  }

  /** Another step may give its own `make`, when it comes by this one's result on its way. */
  async run(make: Work<Result>['make'] = this.work.make): Promise<void> {
    await this.kept().run(make, { isDone: () => this.isDone });
  }

  /** False, with nothing done, if it must wait for another step, or another process is at it. */
  async runIfFree(announce: () => void): Promise<boolean> {
    const { needs = [], after, make } = this.work;
    if ([...needs, after].some((step) => step && !step.isDone)) return false;
    return this.kept().run((folder) => (announce(), make(folder)), { wait: false, isDone: () => this.isDone });
  }

  private kept() {
    const { kind, inputs, needs = [] } = this.work;
    return this.cache.kept<Result>(kind, { inputs, needs: needs.map((step) => step.result.hash) });
  }
}

/** An experiment's steps, each once, however many rows ask for it, and each after those that it needs. */
export class Steps {
  readonly inOrder: Step[] = [];
  private readonly places = new Map<Step, number>();
  private readonly byKey = new Map<string, Step>();

  constructor(private readonly cache: StepCache) {}

  add<Result>(work: Work<Result>): Step<Result> {
    const key = JSON.stringify([work.kind, work.inputs, work.needs?.map((step) => this.places.get(step))]);
    return this.byKey.getOrInsertComputed(key, () => {
      const step = new Step(this.cache, work);
      this.places.set(step, this.inOrder.push(step));
      return step;
    }) as Step<Result>;
  }
}
