import { bestTree } from './chart.js';

const TABLE_BITS = 18;
/** Weights are found by a hash of what they stand for, so a grammar's size is fixed. */
export const TABLE_SIZE = 2 ** TABLE_BITS;
export const FEATURES = 13;

/** Symbols before and after a sentence, so that every word has neighbours. */
const MARGIN = 1;
const EDGE = 0;
const KINDS = [/\p{sc=Han}$/u, /\p{sc=Hiragana}$/u, /[\p{sc=Katakana}ー]$/u, /\p{N}$/u, /\P{L}$/u];

/** A word that the grammar lacks stands for its script, or else for its last two letters. */
function unknownSymbol(word: string): number {
  const kind = KINDS.findIndex((pattern) => pattern.test(word));
  return ~(kind >= 0 ? kind : (word.charCodeAt(word.length - 2) << 12) + word.charCodeAt(word.length - 1));
}

/** Widths of 2, 3 and 4 are told apart, and greater ones by their power of two. */
const sizeClass = (width: number) => (width < 5 ? width : 34 - Math.clz32(width - 1));

const slot = (feature: number, a: number, b: number) =>
  Math.imul(Math.imul(Math.imul(a, 0x9e3779b1) + feature, 0x85ebca6b) + b, 0xc2b2ae35) >>> (32 - TABLE_BITS);

/**
 * One language's side of the grammar. It has one label, so what tells its rules apart is the words: X → X X over a span
 * is weighted by the span's size and by the words just inside and outside its edges.
 */
export class Rules {
  /** The places in `weights` of the span that `score` saw last. */
  readonly slots = new Int32Array(FEATURES);
  private readonly symbols: Map<string, number>;

  constructor(
    readonly words: string[],
    readonly weights = new Float32Array(TABLE_SIZE),
  ) {
    this.symbols = new Map(words.map((word, i) => [word, i + 1]));
  }

  encode(words: readonly string[]): Int32Array {
    const symbols = new Int32Array(words.length + 2 * MARGIN).fill(EDGE);
    words.forEach((word, i) => (symbols[MARGIN + i] = this.symbols.get(word) ?? unknownSymbol(word)));
    return symbols;
  }

  /** The chance that a span of an encoded sentence is a constituent of its synchronous tree. */
  score(symbols: Int32Array, start: number, end: number): number {
    const { slots, weights } = this;
    const before = symbols[MARGIN + start - 1];
    const first = symbols[MARGIN + start];
    const last = symbols[MARGIN + end - 1];
    const after = symbols[MARGIN + end];
    const size = sizeClass(end - start);
    const place = Number(before === EDGE) + 2 * Number(after === EDGE);
    slots[0] = slot(0, size, place + 4 * sizeClass(symbols.length));
    slots[1] = slot(1, before, size);
    slots[2] = slot(2, first, size);
    slots[3] = slot(3, last, size);
    slots[4] = slot(4, after, size);
    slots[5] = slot(5, before, first);
    slots[6] = slot(6, last, after);
    slots[7] = slot(7, first, last);
    slots[8] = slot(8, before, last);
    slots[9] = slot(9, before, after);
    slots[10] = slot(10, first, after);
    slots[11] = slot(11, first, symbols[MARGIN + start + 1]);
    slots[12] = slot(12, last, symbols[MARGIN + end - 2]);
    let total = 0;
    for (let i = 0; i < FEATURES; i++) total += weights[slots[i]];
    return 1 / (1 + Math.exp(-total));
  }

  /** The distances of the tree that is expected to have the most right constituents. */
  parse(words: readonly string[]): number[] {
    const symbols = this.encode(words);
    return bestTree(words.length, (start, end) => this.score(symbols, start, end));
  }
}
