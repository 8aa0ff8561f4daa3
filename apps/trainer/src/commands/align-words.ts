import { loadSegmenterSync } from '@honyaku/segment';
import type { Splitting } from '../cli/align.js';

const SAMPLE_LINES = 1000;
/** A word keeps its apostrophes and whatever is inside it. Any other character stands alone, or with its repeats. */
const WORD_OR_MARK = /[\p{L}\p{N}\p{M}'’](?:\S*[\p{L}\p{N}\p{M}'’])?|(\S)\1*/gu;

const atSpaces = (line: string): string[] => line.match(/\S+/g) ?? [];

const asJapanese = (line: string) => atSpaces(loadSegmenterSync().split(line).join(' '));

/** Text that another tool has split keeps its words, though MeCab would find a few more. */
export function isUnspacedJapanese(lines: string[]): boolean {
  const stride = Math.ceil(lines.length / SAMPLE_LINES);
  const sample = lines.filter((line, n) => n % stride === 0 && line.trim() !== '').map((line) => line.slice(0, 500));
  const withKana = sample.filter((line) => /[\p{sc=Hiragana}\p{sc=Katakana}]/u.test(line));
  if (4 * withKana.length <= sample.length) return false;
  return withKana.flatMap(asJapanese).length > 2 * withKana.flatMap(atSpaces).length;
}

/** Each line with one space between its words, which takes far less memory than arrays of them. */
export function spaceWords(lines: string[], splitting: Splitting, path: string): string[] {
  const detected = splitting === 'auto' && isUnspacedJapanese(lines);
  if (detected) console.error(`Splitting the Japanese of ${path} into words; --format tsv or jsonl shows them.`);
  const split = detected || splitting === 'japanese' ? asJapanese : atSpaces;
  return lines.map((line) => split(line).join(' '));
}

export const wordsOf = (spaced: string) => (spaced === '' ? [] : spaced.split(' '));

/** The words as a parser takes them, with punctuation apart. */
export const parseWords = (spaced: string): string[] => spaced.match(WORD_OR_MARK) ?? [];

export function spansOf(line: string, words: string[]) {
  let end = 0;
  return words.map((word) => {
    const start = line.indexOf(word, end);
    return { start, end: (end = start + word.length) };
  });
}

/** Gives `Dog,` and `dog` one number, unless `exact`. A word of punctuation alone stays itself. */
export function wordNumbering(exact = false): (spaced: string) => number[] {
  const numbers = new Map<string, number>();
  const numberOf = (word: string): number => {
    let number = numbers.get(word);
    if (number === undefined) {
      const plain = exact ? word : (/[^\p{P}](?:.*[^\p{P}])?/su.exec(word)?.[0] ?? word).toLowerCase();
      number = plain === word ? numbers.size : numberOf(plain);
      numbers.set(word, number);
    }
    return number;
  };
  return (spaced) => wordsOf(spaced).map(numberOf);
}
