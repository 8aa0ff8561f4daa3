import { withRoom } from './grow.js';

/**
 * Numbers distinct words from 0, in order of first sight. Unlike a `Map`, it needs no string for each look-up and keeps
 * none of the lines alive.
 */
export class WordTable {
  size = 0;
  /** The code points of all words: word `i` runs from `starts[i]` to `starts[i + 1]`. */
  codes = new Int32Array(4096);
  starts = new Int32Array(1024);
  /** Open addressing. A slot is a hash and the word's number plus 1. */
  private slots = new Int32Array(2 * 2048);

  numberOf(codes: Int32Array, length: number): number {
    let hash = 0x811c9dc5 | 0;
    for (let i = 0; i < length; i++) hash = Math.imul(hash ^ codes[i], 0x9e3779b1);
    hash ^= hash >>> 15;
    const { slots } = this;
    const mask = slots.length - 1;
    let slot = (hash << 1) & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      if (slots[slot] === hash && this.equals(slots[slot + 1] - 1, codes, length)) return slots[slot + 1] - 1;
    }
    this.append(codes, length);
    slots[slot] = hash;
    slots[slot + 1] = this.size;
    if (4 * this.size > slots.length) this.doubleSlots();
    return this.size - 1;
  }

  clear(): void {
    this.size = 0;
    this.slots.fill(0);
  }

  private equals(word: number, codes: Int32Array, length: number): boolean {
    const start = this.starts[word];
    if (this.starts[word + 1] - start !== length) return false;
    for (let i = 0; i < length; i++) if (this.codes[start + i] !== codes[i]) return false;
    return true;
  }

  private append(codes: Int32Array, length: number): void {
    const start = this.starts[this.size];
    this.codes = withRoom(this.codes, start + length);
    for (let i = 0; i < length; i++) this.codes[start + i] = codes[i];
    this.starts = withRoom(this.starts, this.size + 2);
    this.starts[++this.size] = start + length;
  }

  private doubleSlots(): void {
    const old = this.slots;
    const slots = (this.slots = new Int32Array(2 * old.length));
    const mask = slots.length - 1;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from] << 1) & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
  }
}
