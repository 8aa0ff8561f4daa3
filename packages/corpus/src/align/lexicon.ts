import type { LinkCounts } from './link-counts.js';

/**
 * How often each source word is linked to each target word. Both directions read the same counts, and differ only in
 * the totals that divide them. Each source word has a small hash table of its own, so that looking up a sentence's
 * words touches few cache lines.
 */
export class Lexicon {
  /** The links of each word. */
  readonly sourceTotals: Float64Array;
  readonly targetTotals: Float64Array;
  /** Word `w` owns the slots from `starts[w]` to `starts[w + 1]`, a power of two of them. */
  private readonly starts: Int32Array;
  /** A free slot has the word 0 and the count 0. */
  private readonly targets: Int32Array;
  private readonly counts: Float32Array;

  constructor(links: LinkCounts, sourceWords: number, targetWords: number) {
    this.sourceTotals = new Float64Array(sourceWords);
    this.targetTotals = new Float64Array(targetWords);
    const starts = (this.starts = new Int32Array(sourceWords + 1));
    links.forEach((source) => starts[source + 1]++);
    for (let word = 1; word <= sourceWords; word++) {
      starts[word] = starts[word - 1] + 2 ** (32 - Math.clz32(3 * starts[word]));
    }
    this.targets = new Int32Array(starts[sourceWords]);
    this.counts = new Float32Array(starts[sourceWords]);
    links.forEach((source, target, count) => {
      const slot = this.find(source, target);
      this.targets[slot] = target;
      this.counts[slot] = count;
      this.sourceTotals[source] += count;
      this.targetTotals[target] += count;
    });
  }

  count(source: number, target: number): number {
    return this.counts[this.find(source, target)];
  }

  private find(source: number, target: number): number {
    return this.slotOf(this.starts[source], this.starts[source + 1] - this.starts[source] - 1, target);
  }

  /** The slot that holds the target, or the free one where it would go. */
  private slotOf(start: number, mask: number, target: number): number {
    const { targets } = this;
    // Frequent words tend to have low indices, so their slots stay together in the cache.
    let offset = target & mask;
    for (let held = targets[start + offset]; held !== 0 && held !== target; held = targets[start + offset]) {
      offset = (offset + ((Math.imul(target, 0x9e3779b1) >>> 10) | 1)) & mask;
    }
    return start + offset;
  }

  /** Writes the count of each pair of words to `out`, as [source, target]. */
  lookUp(source: Int32Array, target: Int32Array, out: Float64Array): void {
    const { starts, counts } = this;
    for (let i = 0, cell = 0; i < source.length; i++) {
      const start = starts[source[i]];
      const mask = starts[source[i] + 1] - start - 1;
      for (let j = 0; j < target.length; j++) out[cell++] = counts[this.slotOf(start, mask, target[j])];
    }
  }

  linksOf(source: number): { target: number; count: number }[] {
    const links = [];
    for (let slot = this.starts[source]; slot < this.starts[source + 1]; slot++) {
      if (this.targets[slot] !== 0) links.push({ target: this.targets[slot], count: this.counts[slot] });
    }
    return links;
  }
}
