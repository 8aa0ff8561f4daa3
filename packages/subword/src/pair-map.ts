export const ABSENT = -1;

/** A map from pairs of ids to numbers from 0, by open addressing in one typed array. */
export class PairMap {
  private size = 0;
  private bits = 10;
  /** A slot is the left id, the right id and the value plus 1. */
  private slots = new Int32Array(3 << this.bits);

  get(left: number, right: number): number {
    return this.slots[this.find(left, right) + 2] - 1;
  }

  /** The pair must be absent. */
  add(left: number, right: number, value: number): void {
    this.put(left, right, value + 1);
    if (2 * ++this.size <= 1 << this.bits) return;
    const old = this.slots;
    this.slots = new Int32Array(3 << ++this.bits);
    for (let at = 0; at < old.length; at += 3) if (old[at + 2] !== 0) this.put(old[at], old[at + 1], old[at + 2]);
  }

  private put(left: number, right: number, stored: number): void {
    const at = this.find(left, right);
    this.slots[at] = left;
    this.slots[at + 1] = right;
    this.slots[at + 2] = stored;
  }

  private find(left: number, right: number): number {
    const { slots } = this;
    let at = 3 * (Math.imul(Math.imul(left, 0x85ebca6b) ^ right, 0x9e3779b1) >>> (32 - this.bits));
    while (slots[at + 2] !== 0 && (slots[at] !== left || slots[at + 1] !== right)) {
      at += 3;
      if (at === slots.length) at = 0;
    }
    return at;
  }
}
