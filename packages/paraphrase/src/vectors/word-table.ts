/** fastText's FNV-1a, which takes each byte as signed. */
export function hashOf(bytes: Uint8Array, start = 0, end = bytes.length): number {
  let hash = 2166136261;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ ((bytes[at] << 24) >> 24), 16777619);
  return hash >>> 0;
}

/**
 * Finds words among millions without keeping them: it holds each one's hash and the place of its bytes in the file, and
 * the file settles which of the words with a hash is meant.
 */
export class WordTable {
  /** By the order in which the words were added. */
  readonly offsets: number[] = [];
  private readonly hashes: number[] = [];
  /** Open addressing: a word's number plus 1, or 0. */
  private slots?: Int32Array;

  constructor(private readonly isAt: (word: Buffer, offset: number) => boolean) {}

  add(hash: number, offset: number): void {
    this.hashes.push(hash | 0);
    this.offsets.push(offset);
  }

  /** The number of its first entry, or -1. No word may be added after a search. */
  indexOf(word: Buffer): number {
    const slots = (this.slots ??= this.fillSlots());
    const hash = hashOf(word);
    for (let slot = hash % slots.length; slots[slot] > 0; slot = (slot + 1) % slots.length) {
      const index = slots[slot] - 1;
      if (this.hashes[index] === (hash | 0) && this.isAt(word, this.offsets[index])) return index;
    }
    return -1;
  }

  private fillSlots(): Int32Array {
    const slots = new Int32Array(2 * this.hashes.length + 1);
    this.hashes.forEach((hash, index) => {
      let slot = (hash >>> 0) % slots.length;
      while (slots[slot] > 0) slot = (slot + 1) % slots.length;
      slots[slot] = index + 1;
    });
    return slots;
  }
}
