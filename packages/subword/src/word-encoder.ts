import { CodeTable, NO_CODE } from './code-table.js';
import { BYTE_PIECES, isCharacter, type BpeModel } from './model.js';
import { PairMap } from './pair-map.js';
import { WordTable } from './word-table.js';
import { forEachWord, MAX_WORD } from './words.js';

/** The cache starts afresh when it holds this many words or ids, which keeps it to a few megabytes. */
const CACHED_WORDS = 2 ** 16;
const CACHED_IDS = 2 ** 19;
/** Longer words, which are mostly Japanese clauses, seldom come again and would push the others out. */
const LONGEST_CACHED = 16;
const MAX_WORD_IDS = 4 * MAX_WORD;

/** Applies the merges word by word, and remembers the results. */
export class WordEncoder {
  private readonly byteIds: number[];
  private readonly characterIds: CodeTable;
  private readonly ranks = new PairMap();
  private readonly mergedIds: number[];

  private readonly cached = new WordTable();
  /** Cached word `i` has the `ids` from `starts[i]` to `starts[i + 1]`. */
  private readonly starts = new Int32Array(CACHED_WORDS + 1);
  private readonly ids = new Int32Array(CACHED_IDS + MAX_WORD_IDS);
  /** For the word in hand, the rank of the merge of each id with the next. */
  private readonly pairRanks = new Uint32Array(MAX_WORD_IDS);
  /** Gathers a text's ids, so that the result is allocated once. */
  private readonly output: number[] = [];
  private outputLength = 0;

  constructor({ pieces, merges }: BpeModel, idOf: ReadonlyMap<string, number>) {
    this.byteIds = BYTE_PIECES.map((piece) => idOf.get(piece)!);
    this.characterIds = new CodeTable(
      pieces.filter(isCharacter).map((piece) => [piece.codePointAt(0)!, idOf.get(piece)!]),
    );
    merges.forEach(([left, right], rank) => this.ranks.add(idOf.get(left)!, idOf.get(right)!, rank));
    this.mergedIds = merges.map(([left, right]) => idOf.get(left + right)!);
  }

  encode(text: string, boundaries?: readonly number[]): number[] {
    this.outputLength = 0;
    forEachWord(text, boundaries, this.encodeWord);
    return this.output.slice(0, this.outputLength);
  }

  private readonly encodeWord = (codes: Int32Array, length: number): void => {
    const { cached, starts, ids, output } = this;
    if (cached.size === CACHED_WORDS || starts[cached.size] > CACHED_IDS) cached.clear();
    const unused = cached.size;
    const word = length > LONGEST_CACHED ? unused : cached.numberOf(codes, length);
    if (word === unused) starts[word + 1] = this.merge(starts[word], this.spell(codes, length, starts[word]));
    let at = this.outputLength;
    for (let i = starts[word], end = starts[word + 1]; i < end; i++) output[at++] = ids[i];
    this.outputLength = at;
  };

  /** Writes the word's characters or bytes into `ids` from `at`, and returns where they end. */
  private spell(codes: Int32Array, length: number, at: number): number {
    const { characterIds, ids } = this;
    for (let i = 0; i < length; i++) {
      const id = characterIds.get(codes[i]);
      if (id !== NO_CODE) ids[at++] = id;
      else for (const byte of Buffer.from(String.fromCodePoint(codes[i]))) ids[at++] = this.byteIds[byte];
    }
    return at;
  }

  /** Merges `ids` from `first` to `end` in place, earliest merge first and then leftmost, and returns the new end. */
  private merge(first: number, end: number): number {
    // An absent pair's -1, stored unsigned, comes after every rank.
    const { ids, ranks, pairRanks, mergedIds } = this;
    let pairs = end - first - 1;
    for (let i = 0; i < pairs; i++) pairRanks[i] = ranks.get(ids[first + i], ids[first + i + 1]);
    while (pairs > 0) {
      let best = 0;
      for (let i = 1; i < pairs; i++) if (pairRanks[i] < pairRanks[best]) best = i;
      if (pairRanks[best] >= mergedIds.length) break;
      const at = first + best;
      ids[at] = mergedIds[pairRanks[best]];
      pairs--;
      for (let i = best + 1; i <= pairs; i++) {
        ids[first + i] = ids[first + i + 1];
        pairRanks[i] = pairRanks[i + 1];
      }
      if (best > 0) pairRanks[best - 1] = ranks.get(ids[at - 1], ids[at]);
      if (best < pairs) pairRanks[best] = ranks.get(ids[at], ids[at + 1]);
    }
    return first + pairs + 1;
  }
}
