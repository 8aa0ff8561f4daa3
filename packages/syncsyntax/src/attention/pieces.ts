import type { Side, Tokenizers } from '@honyaku/core-transformer';
import { depthsOf, type ParsedWord } from '@honyaku/corpus';

export type Span = Pick<ParsedWord, 'start' | 'end'>;

/** Where each word lies among a sentence's pieces. Words may share a piece, since a tokenizer knows nothing of them. */
export interface WordPieces {
  count: number;
  first: number[];
  last: number[];
}

export function piecesOfWords(tokenizer: Tokenizers[Side], text: string, words: readonly Span[]): WordPieces {
  // Core encodes a sentence without the space around it.
  const skipped = text.length - text.trimStart().length;
  const { offsets } = tokenizer.encodeWithOffsets(text.trim());
  const isSpace = (piece: number) => text.slice(skipped + offsets[piece][0], skipped + offsets[piece][1]).trim() === '';
  const located: WordPieces = { count: offsets.length, first: [], last: [] };
  let piece = 0;
  for (const { start, end } of words) {
    while (piece + 1 < offsets.length && skipped + offsets[piece][1] <= start) piece++;
    let [first, last] = [piece, piece];
    // A space that is a piece of its own starts the word after it, as it does when it is part of a piece.
    while (first > 0 && isSpace(first - 1)) first--;
    while (last + 1 < offsets.length && skipped + offsets[last + 1][0] < end) last++;
    located.first.push(first);
    located.last.push(last);
  }
  return located;
}

/**
 * Each piece's head, or null. Within a word a piece points to the next. The last points to the first piece of the word's
 * head, and a root's to itself. A piece that holds several words stands for the one that is highest in the tree.
 */
export function pieceHeads({ count, first, last }: WordPieces, words: readonly ParsedWord[]): (number | null)[] {
  const depths = depthsOf(words.map(({ head }) => head))!;
  const owners = new Array<number | undefined>(count).fill(undefined);
  const firstOwned: number[] = [];
  words.forEach((_, word) => {
    for (let piece = first[word]; piece <= last[word]; piece++) {
      if (depths[word] <= depths[owners[piece] ?? word]) owners[piece] = word;
    }
  });
  owners.forEach((word, piece) => word === undefined || (firstOwned[word] ??= piece));
  return owners.map((word, piece) => {
    if (word === undefined) return null;
    if (piece < last[word]) return piece + 1;
    const { head } = words[word];
    return head === null ? null : head < 0 ? piece : (firstOwned[head] ?? first[head]);
  });
}
