import { BYTE_PIECES, isCharacter, type BpeModel } from './model.js';
import { ABSENT, PairMap } from './pair-map.js';
import { WordTable } from './word-table.js';
import { MAX_RUN, unitsOf } from './words.js';

/** The cache starts afresh when it holds this many words or ids, which keeps it to a few megabytes. */
const CACHED_WORDS = 2 ** 16;
const CACHED_IDS = 2 ** 19;
/** A space, and a run in which every character falls back to four bytes. */
const MAX_WORD_IDS = 1 + 4 * MAX_RUN;

const utf8 = new TextEncoder();

/** Applies the merges to single words, and remembers the results. */
export class WordEncoder {
  private readonly byteIds: number[];
  /** By code point, up to the highest one that has a piece. */
  private readonly characterIds: Int32Array;
  private readonly ranks = new PairMap();
  private readonly mergedIds: number[];

  private readonly cached = new WordTable();
  /** Cached word `i` has the `ids` from `starts[i]` to `starts[i + 1]`. */
  private readonly starts = new Int32Array(CACHED_WORDS + 1);
  private readonly ids = new Int32Array(CACHED_IDS + MAX_WORD_IDS);
  /** For the word in hand, the rank of the merge of each id with the next. */
  private readonly pairRanks = new Uint32Array(MAX_WORD_IDS);

  constructor({ pieces, merges }: BpeModel, idOf: ReadonlyMap<string, number>) {
    this.byteIds = BYTE_PIECES.map((piece) => idOf.get(piece)!);
    const codes = pieces.filter(isCharacter).map((piece) => piece.codePointAt(0)!);
    this.characterIds = new Int32Array(codes.reduce((a, b) => Math.max(a, b), 0) + 1).fill(ABSENT);
    for (const code of codes) this.characterIds[code] = idOf.get(String.fromCodePoint(code))!;
    merges.forEach(([left, right], rank) => this.ranks.add(idOf.get(left)!, idOf.get(right)!, rank));
    this.mergedIds = merges.map(([left, right]) => idOf.get(left + right)!);
  }

  /** Appends the ids of one word to `output`. */
  encode(line: string, start: number, end: number, output: number[]): void {
    const { cached, starts, ids } = this;
    if (cached.size === CACHED_WORDS || starts[cached.size] > CACHED_IDS) cached.clear();
    const known = cached.size;
    const word = cached.numberOf(line, start, end);
    if (word === known) starts[word + 1] = this.merge(starts[word], this.spell(line, start, end, starts[word]));
    for (let i = starts[word], last = starts[word + 1]; i < last; i++) output.push(ids[i]);
  }

  /** Writes the word's characters or bytes into `ids` from `at`, and returns where they end. */
  private spell(line: string, start: number, end: number, at: number): number {
    const { characterIds, ids } = this;
    for (let i = start; i < end;) {
      const code = line.codePointAt(i)!;
      i += unitsOf(code);
      if (code < characterIds.length && characterIds[code] !== ABSENT) ids[at++] = characterIds[code];
      else for (const byte of utf8.encode(String.fromCodePoint(code))) ids[at++] = this.byteIds[byte];
    }
    return at;
  }

  /** Merges `ids` from `first` to `end` in place, earliest merge first and then leftmost, and returns the new end. */
  private merge(first: number, end: number): number {
    // ABSENT, stored unsigned, comes after every rank.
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
