import { CodeTable, NO_CODE } from './code-table.js';
import { PairIndex, type CountedPair } from './pair-index.js';
import type { WordCounts } from './word-counts.js';

/** Between words, and in place of a character that is not a symbol. */
const GAP = NO_CODE;

/** Turns a symbol into the mark on its later cells, which is below `GAP`, and back. */
const tail = (symbol: number) => GAP - 1 - symbol;

/** The distinct words as symbols, which merges rewrite in place, touching only the cells around each occurrence. */
export class Merger {
  readonly pairs = new PairIndex();
  /** One cell for each character. A symbol is in its first cell, and its `tail` is in its last. */
  private readonly cells: Int32Array;
  /** How often each cell's word occurs. */
  private readonly weights: Uint32Array;
  /** In cells, by symbol. */
  private readonly lengths: number[];

  /** Symbol `i` is the character `codes[i]`, and each merge makes the next symbol. */
  constructor({ words, counts }: WordCounts, codes: readonly number[]) {
    const symbols = new CodeTable(codes.map((code, symbol) => [code, symbol]));
    this.lengths = codes.map(() => 1);
    const cells = (this.cells = new Int32Array(words.starts[words.size] + words.size + 1).fill(GAP));
    const weights = (this.weights = new Uint32Array(cells.length));
    let at = 1;
    for (let word = 0; word < words.size; word++, at++) {
      for (let i = words.starts[word]; i < words.starts[word + 1]; i++, at++) {
        cells[at] = symbols.get(words.codes[i]);
        weights[at] = counts[word];
      }
    }
    for (let i = 1; i < at; i++) {
      if (cells[i] !== GAP && cells[i + 1] !== GAP) this.pairs.add(cells[i], cells[i + 1], i, weights[i]);
    }
    this.pairs.endRound();
  }

  merge({ left, right, positions }: CountedPair): void {
    const { cells, weights, lengths, pairs } = this;
    const merged = lengths.push(lengths[left] + lengths[right]) - 1;
    for (let i = 0; i < positions.length; i++) {
      const start = positions[i];
      const middle = start + lengths[left];
      if (cells[start] !== left || cells[middle] !== right) continue;
      const end = middle + lengths[right];
      const weight = weights[start];
      if (cells[start - 1] !== GAP) {
        const before = cells[start - 1] < GAP ? tail(cells[start - 1]) : cells[start - 1];
        pairs.remove(before, left, weight);
        pairs.add(before, merged, start - lengths[before], weight);
      }
      if (cells[end] !== GAP) {
        pairs.remove(right, cells[end], weight);
        pairs.add(merged, cells[end], start, weight);
      }
      cells[start] = merged;
      cells[middle] = cells[end - 1] = tail(merged);
    }
    pairs.endRound();
  }
}
