import { HonyakuError } from '@honyaku/common';
import { BpeTokenizer } from './bpe-tokenizer.js';
import { Merger } from './merger.js';
import { BYTE_PIECES, newReserved, SPECIAL_TOKENS } from './model.js';
import { countCharacters, countWords, type CountedCharacter, type WordCounts } from './word-counts.js';
import { utf8Length } from './words.js';

export interface LearnOptions {
  /** An upper bound on the whole vocabulary: reserved tokens, 256 byte pieces, characters and merges. */
  size: number;
  /** Tokens, such as tags, that get an id of their own and that no text encodes to. */
  reserved?: readonly string[];
  /** Word pre-segmentation: the offsets in a text that no piece may cross. `index` counts the texts from 0. */
  boundaries?: (text: string, index: number) => readonly number[];
}

/**
 * What a character's own piece is worth, on the scale of a merge's count. Squaring the bytes that it replaces makes
 * Japanese-English text 1% longer than not squaring, and leaves under 40% as many characters in bytes. It is never less
 * than the count of a pair with the character in it, so a character always gets in before its merges.
 */
function worth({ code, count }: CountedCharacter): number {
  return count * utf8Length(code) ** 2;
}

/** Characters and merges compete for the `room`, so that rare characters do not crowd out common words. */
function choosePieces(wordCounts: WordCounts, room: number, forbidden: ReadonlySet<string>) {
  const characters = countCharacters(wordCounts).sort((a, b) => worth(b) - worth(a));
  const codes = characters.map(({ code }) => code);
  const merger = new Merger(wordCounts, codes);
  const symbols = codes.map((code) => String.fromCodePoint(code));
  const merges: [string, string][] = [];
  let kept = 0;
  const hasRoom = () => kept + merges.length < room;
  while (hasRoom()) {
    const pair = merger.pairs.takeCommonest();
    while (hasRoom() && kept < characters.length && worth(characters[kept]) >= (pair?.count ?? 0)) kept++;
    if (!pair || !hasRoom()) break;
    const piece = symbols[pair.left] + symbols[pair.right];
    if (forbidden.has(piece)) continue;
    merger.merge(pair);
    merges.push([symbols[pair.left], symbols[pair.right]]);
    symbols.push(piece);
  }
  return { learned: [...symbols.slice(0, kept), ...symbols.slice(characters.length)], merges };
}

/** Learns a vocabulary in one pass over `texts`. It is smaller than `size` if it runs out of pairs that occur twice. */
export function learnBpe(texts: Iterable<string>, options: LearnOptions): BpeTokenizer {
  const reserved = [...SPECIAL_TOKENS, ...newReserved(options.reserved ?? [], SPECIAL_TOKENS)];
  const fixed = [...reserved, ...BYTE_PIECES];
  if (!Number.isInteger(options.size) || options.size <= fixed.length) {
    throw new HonyakuError(
      'option',
      `Cannot learn a vocabulary of ${options.size} pieces: the bytes and reserved tokens alone take ${fixed.length}; give a whole number above that.`,
    );
  }
  const wordCounts = countWords(texts, options.boundaries);
  const { learned, merges } = choosePieces(wordCounts, options.size - fixed.length, new Set(fixed));
  return new BpeTokenizer({ pieces: [...fixed, ...learned], merges, reserved });
}
