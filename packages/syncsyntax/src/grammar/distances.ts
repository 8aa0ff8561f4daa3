import type { Side } from '@honyaku/core-transformer';
import type { Phrase, Span } from './decomposition.js';

/** Distances run from 0 to one less than this, and greater ones are clipped. */
export const DISTANCES = 32;

/**
 * One side of a binarised tree as syntactic distances: for each gap between two words, the height of their lowest common
 * ancestor. A node's own words and its children are joined from the left, and those of a flat node all at once.
 */
export function heightsOf(tree: Phrase, side: Side): number[] {
  const heights = Array<number>(Math.max(tree[side][1] - 1, 0));
  function measure({ [side]: span, children }: Phrase): number {
    const [start, end] = span;
    const waiting = children.toSorted((a, b) => b[side][0] - a[side][0]);
    const gaps: number[] = [];
    let [height, tallest] = [0, 0];
    for (let word = start; word < end;) {
      const child = waiting.at(-1)?.[side][0] === word ? waiting.pop() : undefined;
      const own = child ? measure(child) : 0;
      tallest = Math.max(tallest, own);
      if (word > start) {
        gaps.push(word - 1);
        heights[word - 1] = height = Math.max(height, own) + 1;
      } else height = own;
      word = child ? child[side][1] : word + 1;
    }
    if (children.length <= 2) return height;
    for (const gap of gaps) heights[gap] = tallest + 1;
    return tallest + 1;
  }
  measure(tree);
  return heights;
}

/** The constituents of two or more words that distances stand for, outermost first. */
export function spansOf(heights: readonly number[], start = 0, end = heights.length + 1, spans: Span[] = []): Span[] {
  if (end - start < 2) return spans;
  spans.push([start, end]);
  const highest = Math.max(...heights.slice(start, end - 1));
  for (let from = start, word = start; word < end; word++) {
    if (word === end - 1 || heights[word] === highest) spansOf(heights, from, (from = word + 1), spans);
  }
  return spans;
}

/**
 * A distance for each subword. A piece in which a word ends has that of the gap after the word, the last word's being one
 * more than the root's height, and any other piece has 0.
 */
export function pieceDistances(heights: readonly number[], wordEnds: readonly number[], pieces: readonly Span[]) {
  const aboveRoot = heights.reduce((most, height) => Math.max(most, height), 0) + 1;
  let word = 0;
  return pieces.map(([, end], piece) => {
    // The bytes of one character all span it, and only the last of them ends it.
    if (pieces[piece + 1]?.[1] === end) return 0;
    let distance = 0;
    for (; word < wordEnds.length && wordEnds[word] <= end; word++) distance = heights[word] ?? aboveRoot;
    return Math.min(distance, DISTANCES - 1);
  });
}
