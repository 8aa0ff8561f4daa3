// The fields of a slot.
const PREFIX = 0;
const SYMBOL = 1;
/** The most times that any one reference has the n-gram; 0 in a free slot. */
const LIMIT = 2;
/** How often the sequence being read has had it so far; valid only if PASS is that sequence's. */
const SEEN = 3;
const PASS = 4;
const FIELDS = 5;

const EMPTY_PREFIX = -1;

/**
 * The n-grams of one sentence's references, as a trie in a hash table: an n-gram's key is the slot of its prefix and
 * its last symbol. No n-gram is ever built as a string, and a miss rules out all longer ones at once.
 */
export class NgramIndex {
  private readonly slots: Int32Array;
  private readonly shift: number;
  private pass = 0;

  constructor(
    references: readonly (readonly number[])[],
    private readonly order: number,
  ) {
    let symbols = 1;
    for (const reference of references) symbols += reference.length;
    this.shift = Math.clz32(symbols * order * 1.5 + 1);
    this.slots = new Int32Array(FIELDS << (32 - this.shift));
    for (const reference of references) this.add(reference);
  }

  /** The slot that holds the n-gram, or the free one where it belongs. */
  private locate(prefix: number, symbol: number): number {
    const { slots } = this;
    let slot = (Math.imul(Math.imul(prefix, 0x2c1b3c6d) ^ symbol, 0x9e3779b1) >>> this.shift) * FIELDS;
    while (slots[slot + LIMIT] !== 0 && (slots[slot + PREFIX] !== prefix || slots[slot + SYMBOL] !== symbol)) {
      slot += FIELDS;
      if (slot === slots.length) slot = 0;
    }
    return slot;
  }

  private countOneMore(slot: number): number {
    const { slots } = this;
    if (slots[slot + PASS] === this.pass) return ++slots[slot + SEEN];
    slots[slot + PASS] = this.pass;
    return (slots[slot + SEEN] = 1);
  }

  private add(reference: readonly number[]): void {
    const { slots, order } = this;
    this.pass++;
    for (let start = 0; start < reference.length; start++) {
      const end = Math.min(start + order, reference.length);
      for (let i = start, prefix = EMPTY_PREFIX; i < end; i++) {
        const slot = this.locate(prefix, reference[i]);
        slots[slot + PREFIX] = prefix;
        slots[slot + SYMBOL] = reference[i];
        slots[slot + LIMIT] = Math.max(slots[slot + LIMIT], this.countOneMore(slot));
        prefix = slot;
      }
    }
  }

  /** For each order from 1, how many of the hypothesis's n-grams match, none more often than a reference has it. */
  matches(hypothesis: readonly number[]): number[] {
    const { slots, order } = this;
    const matches: number[] = [];
    for (let n = 0; n < order; n++) matches.push(0);
    this.pass++;
    for (let start = 0; start < hypothesis.length; start++) {
      const end = Math.min(start + order, hypothesis.length);
      for (let i = start, slot = EMPTY_PREFIX; i < end; i++) {
        slot = this.locate(slot, hypothesis[i]);
        if (slots[slot + LIMIT] === 0) break;
        if (this.countOneMore(slot) <= slots[slot + LIMIT]) matches[i - start]++;
      }
    }
    return matches;
  }

  /**
   * Gives a function that lists, for each order, the numbers of a reference's n-grams. A repeat has a number of its
   * own, so two references match as often as their lists share a number. Each order counts from 0.
   */
  numbering(): (reference: readonly number[]) => number[][] {
    const { slots, order } = this;
    const firsts = new Int32Array(slots.length / FIELDS).fill(-1);
    const used = new Int32Array(order);
    return (reference) => {
      const numbers = Array.from({ length: order }, (): number[] => []);
      this.pass++;
      for (let start = 0; start < reference.length; start++) {
        const end = Math.min(start + order, reference.length);
        for (let i = start, slot = EMPTY_PREFIX; i < end; i++) {
          slot = this.locate(slot, reference[i]);
          const place = slot / FIELDS;
          if (firsts[place] < 0) {
            firsts[place] = used[i - start];
            used[i - start] += slots[slot + LIMIT];
          }
          numbers[i - start].push(firsts[place] + this.countOneMore(slot) - 1);
        }
      }
      return numbers;
    };
  }
}

/** How many n-grams a sequence of this length has. */
export const ngramCount = (length: number, n: number) => Math.max(0, length - n + 1);

export const MAX_ORDER = 32;

/** 1 to `order`. */
export const ordersUpTo = (order: number) => Array.from({ length: order }, (_, i) => i + 1);
