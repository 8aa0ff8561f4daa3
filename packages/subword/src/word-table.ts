import { withRoom } from './grow.js';

/**
 * Numbers distinct words from 0, in order of first sight. Unlike a `Map`, it needs no string for each look-up and keeps
 * none of the lines alive.
 */
export class WordTable {
  size = 0;
  /** The UTF-16 units of all words: word `i` runs from `starts[i]` to `starts[i + 1]`. */
  units = new Uint16Array(4096);
  starts = new Int32Array(1024);
  /** Open addressing. A slot is a hash and the word's number plus 1. */
  private slots = new Int32Array(2 * 2048);

  numberOf(line: string, start: number, end: number): number {
    let hash = 0x811c9dc5 | 0;
    for (let i = start; i < end; i++) hash = Math.imul(hash ^ line.charCodeAt(i), 0x9e3779b1);
    hash ^= hash >>> 15;
    const { slots } = this;
    const mask = slots.length - 1;
    let slot = (hash << 1) & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      if (slots[slot] === hash && this.equals(slots[slot + 1] - 1, line, start, end)) return slots[slot + 1] - 1;
    }
    this.append(line, start, end);
    slots[slot] = hash;
    slots[slot + 1] = this.size;
    if (4 * this.size > slots.length) this.doubleSlots();
    return this.size - 1;
  }

  clear(): void {
    this.size = 0;
    this.slots.fill(0);
  }

  /** Calls `visit` on each character of a word. */
  forEachCode(word: number, visit: (code: number) => void): void {
    const { units } = this;
    for (let i = this.starts[word], end = this.starts[word + 1]; i < end; i++) {
      const isPair = units[i] >> 10 === 0x36 && i + 1 < end && units[i + 1] >> 10 === 0x37;
      visit(isPair ? 0x10000 + ((units[i] & 0x3ff) << 10) + (units[++i] & 0x3ff) : units[i]);
    }
  }

  private equals(word: number, line: string, start: number, end: number): boolean {
    const { units, starts } = this;
    if (starts[word + 1] - starts[word] !== end - start) return false;
    for (let i = start, at = starts[word]; i < end; i++) if (units[at++] !== line.charCodeAt(i)) return false;
    return true;
  }

  private append(line: string, start: number, end: number): void {
    let at = this.starts[this.size];
    this.units = withRoom(this.units, at + end - start);
    for (let i = start; i < end; i++) this.units[at++] = line.charCodeAt(i);
    this.starts = withRoom(this.starts, this.size + 2);
    this.starts[++this.size] = at;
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
