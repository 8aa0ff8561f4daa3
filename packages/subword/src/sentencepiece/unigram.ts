import { ABSENT, PairMap } from '../pair-map.js';
import { unitsOf } from '../words.js';
import type { Segmentation } from './model.js';

/** How much less likely than the rarest piece SentencePiece takes an unknown character to be. */
const UNKNOWN_PENALTY = 10;

export interface Stretch {
  start: number;
  end: number;
  /** Whether it is a piece of the model. If not, it is one character. */
  known: boolean;
}

/** Finds the likeliest way to cut a text into pieces. */
export class Unigram {
  /** A trie: from a node and a UTF-16 unit to the next node. The root is 0. */
  private readonly children = new PairMap();
  /** By node. NaN where no piece ends. */
  private readonly scores = [NaN];
  private readonly unknownScore: number;

  constructor(scores: Segmentation['scores']) {
    let least = 0;
    for (const [piece, score] of scores) {
      let node = 0;
      for (let i = 0; i < piece.length; i++) {
        let child = this.children.get(node, piece.charCodeAt(i));
        if (child === ABSENT) this.children.add(node, piece.charCodeAt(i), (child = this.scores.push(NaN) - 1));
        node = child;
      }
      this.scores[node] = score;
      least = Math.min(least, score);
    }
    this.unknownScore = Math.fround(least - UNKNOWN_PENALTY);
  }

  /** `boundaries` are rising offsets that no piece may cross. */
  cut(text: string, boundaries: readonly number[]): Stretch[] {
    // For each offset, the best path that ends there. Its score is rounded as SentencePiece's is, which settles ties.
    const best = new Float32Array(text.length + 1);
    const starts = new Int32Array(text.length + 1).fill(-1);
    const isKnown = new Uint8Array(text.length + 1);
    const offer = (start: number, end: number, score: number, known: number) => {
      const total = Math.fround(best[start] + score);
      if (starts[end] >= 0 && total <= best[end]) return;
      best[end] = total;
      starts[end] = start;
      isKnown[end] = known;
    };
    for (let start = 0, passed = 0; start < text.length;) {
      while (boundaries[passed] <= start) passed++;
      const limit = boundaries[passed] ?? text.length;
      const next = start + unitsOf(text.codePointAt(start)!);
      let hasOwnPiece = false;
      for (let end = start + 1, node = 0; end <= limit; end++) {
        node = this.children.get(node, text.charCodeAt(end - 1));
        if (node === ABSENT) break;
        if (Number.isNaN(this.scores[node])) continue;
        offer(start, end, this.scores[node], 1);
        hasOwnPiece ||= end === next;
      }
      if (!hasOwnPiece) offer(start, next, this.unknownScore, 0);
      start = next;
    }
    const path: Stretch[] = [];
    for (let end = text.length; end > 0; end = starts[end])
      path.push({ start: starts[end], end, known: isKnown[end] === 1 });
    return path.reverse();
  }
}
