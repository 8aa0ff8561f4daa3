import { withRoom } from './grow.js';
import { WordTable } from './word-table.js';
import { forEachWord } from './words.js';

export interface WordCounts {
  words: WordTable;
  /** By word number. */
  counts: Float64Array;
}

export interface CountedCharacter {
  code: number;
  count: number;
}

export function countWords(
  texts: Iterable<string>,
  boundaries?: (text: string, index: number) => readonly number[],
): WordCounts {
  const words = new WordTable();
  let counts = new Float64Array(1024);
  const count = (codes: Int32Array, length: number) => {
    const word = words.numberOf(codes, length);
    if (word === counts.length) counts = withRoom(counts, word + 1);
    counts[word]++;
  };
  let index = 0;
  for (const text of texts) forEachWord(text, boundaries?.(text, index++), count);
  return { words, counts };
}

/** In code point order. Lone surrogates are left out, since no file can hold them. */
export function countCharacters({ words, counts }: WordCounts): CountedCharacter[] {
  const { codes, starts } = words;
  let byCode = new Float64Array(256);
  const seen: number[] = [];
  for (let word = 0; word < words.size; word++) {
    for (let i = starts[word]; i < starts[word + 1]; i++) {
      const code = codes[i];
      byCode = withRoom(byCode, code + 1);
      if (byCode[code] === 0 && (code < 0xd800 || code > 0xdfff)) seen.push(code);
      byCode[code] += counts[word];
    }
  }
  return seen.sort((a, b) => a - b).map((code) => ({ code, count: byCode[code] }));
}
