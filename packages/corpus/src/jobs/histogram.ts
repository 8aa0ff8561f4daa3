/** The least value, three percentiles by nearest rank, and the greatest value. All are 0 if there was none. */
export type Spread = Record<'min' | 'p5' | 'median' | 'p95' | 'max', number>;

/** Counts values, rounded to `1 / steps`, so that memory does not grow with their number. */
export class Histogram {
  private readonly counts = new Map<number, number>();
  private total = 0;

  constructor(private readonly steps: number) {}

  add(value: number): void {
    const step = Math.round(value * this.steps);
    this.counts.set(step, (this.counts.get(step) ?? 0) + 1);
    this.total++;
  }

  spread(): Spread {
    const sorted = [...this.counts].sort(([a], [b]) => a - b);
    const at = (share: number) => {
      let within = 0;
      return (sorted.find(([, count]) => (within += count) >= share * this.total)?.[0] ?? 0) / this.steps;
    };
    return { min: at(0), p5: at(0.05), median: at(0.5), p95: at(0.95), max: at(1) };
  }
}
