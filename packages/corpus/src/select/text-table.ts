const FULL = 0.7;

function finish(hash: number): number {
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return hash ^ (hash >>> 13);
}

/**
 * Numbers distinct texts, or pairs of texts, from 0 in the order that they come. It keeps 64-bit hashes alone: a `Map`
 * would hold the text, and refuses more than 17 million keys.
 */
export class TextTable {
  size = 0;
  /** Each slot is a hash's two halves, then its number plus 1, or 0 if the slot is free. */
  private slots = new Int32Array(3 * 1024);
  private low = 0;
  private high = 0;

  /** The text's number, which is new if it equals the size before the call. */
  add(text: string, second = ''): number {
    const at = this.slotOfText(text, second);
    if (this.slots[at + 2] > 0) return this.slots[at + 2] - 1;
    this.fill(at, this.low, this.high, ++this.size);
    if (3 * this.size > FULL * this.slots.length) this.grow();
    return this.size - 1;
  }

  /** Adds the text, and tells whether it was there before. */
  repeats(text: string, second = ''): boolean {
    const before = this.size;
    return this.add(text, second) < before;
  }

  /** The text's number, or -1. */
  find(text: string, second = ''): number {
    return this.slots[this.slotOfText(text, second) + 2] - 1;
  }

  private slotOfText(text: string, second: string): number {
    this.low = this.high = 0x2545f491;
    this.absorb(text);
    this.absorb(second);
    return this.slotOf(this.low, this.high);
  }

  private absorb(text: string): void {
    let { low, high } = this;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      low = Math.imul(low ^ code, 0x9e3779b1);
      low ^= low >>> 15;
      high = Math.imul(high ^ code, 0x5f356495);
      high ^= high >>> 13;
    }
    // The length tells "ab", "c" from "a", "bc".
    this.low = finish(low + text.length);
    this.high = finish(high + text.length);
  }

  private slotOf(low: number, high: number): number {
    const { slots } = this;
    let at = 3 * (low & (slots.length / 3 - 1));
    while (slots[at + 2] > 0 && (slots[at] !== low || slots[at + 1] !== high)) at = (at + 3) % slots.length;
    return at;
  }

  private fill(at: number, low: number, high: number, mark: number): void {
    this.slots[at] = low;
    this.slots[at + 1] = high;
    this.slots[at + 2] = mark;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(2 * old.length);
    for (let at = 0; at < old.length; at += 3) {
      if (old[at + 2] > 0) this.fill(this.slotOf(old[at], old[at + 1]), old[at], old[at + 1], old[at + 2]);
    }
  }
}
