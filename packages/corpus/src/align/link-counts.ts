/** Sums for pairs of words, in a hash table that grows. */
export class LinkCounts {
  /** A source and a target for each slot. No counted word has the index 0, so that marks a free slot. */
  private keys = new Int32Array(2 * 1024);
  private counts = new Float64Array(1024);
  private size = 0;

  add(source: number, target: number, count: number): void {
    const { keys, counts } = this;
    const mask = counts.length - 1;
    const hash = Math.imul(source, 0x9e3779b1) + Math.imul(target, 0x85ebca6b);
    let slot = (hash ^ (hash >>> 15)) & mask;
    while (keys[2 * slot] !== source || keys[2 * slot + 1] !== target) {
      if (keys[2 * slot] === 0) {
        keys[2 * slot] = source;
        keys[2 * slot + 1] = target;
        this.size++;
      } else slot = (slot + 1) & mask;
    }
    counts[slot] += count;
    if (this.size > 0.7 * counts.length) this.grow();
  }

  forEach(visit: (source: number, target: number, count: number) => void): void {
    const { keys, counts } = this;
    for (let slot = 0; slot < counts.length; slot++) {
      if (keys[2 * slot] !== 0) visit(keys[2 * slot], keys[2 * slot + 1], counts[slot]);
    }
  }

  private grow(): void {
    const grown = new LinkCounts();
    grown.keys = new Int32Array(2 * this.keys.length);
    grown.counts = new Float64Array(2 * this.counts.length);
    this.forEach((source, target, count) => grown.add(source, target, count));
    this.keys = grown.keys;
    this.counts = grown.counts;
  }
}
