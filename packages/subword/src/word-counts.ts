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

export function countWords(texts: Iterable<string>, boundaries?: (text: string) => readonly number[]): WordCounts {
  const words = new WordTable();
  let counts = new Float64Array(1024);
  const count = (line: string, start: number, end: number) => {
    const word = words.numberOf(line, start, end);
    if (word === counts.length) counts = withRoom(counts, word + 1);
    counts[word]++;
  };
  for (const text of texts) forEachWord(text, boundaries?.(text), count);
  return { words, counts };
}

/** In code point order. Lone surrogates are left out, since no file can hold them. */
export function countCharacters({ words, counts }: WordCounts): CountedCharacter[] {
  const byCode = new Float64Array(0x110000);
  const seen: number[] = [];
  let weight = 0;
  const count = (code: number) => {
    if (byCode[code] === 0 && (code < 0xd800 || code > 0xdfff)) seen.push(code);
    byCode[code] += weight;
  };
  for (let word = 0; word < words.size; word++) {
    weight = counts[word];
    words.forEachCode(word, count);
  }
  return seen.sort((a, b) => a - b).map((code) => ({ code, count: byCode[code] }));
}
