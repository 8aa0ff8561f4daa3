import { loadSegmenterSync } from '@honyaku/segment';

export interface Span {
  /** In UTF-16 units, as `text.slice` takes them. */
  start: number;
  end: number;
}

export const JAPANESE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;

const SPACED_WORD = /[\p{L}\p{M}\p{N}]+(?:['’][\p{L}\p{M}]+)*|\S/gu;

export const spansOf = (text: string, pattern: RegExp): Span[] =>
  Array.from(text.matchAll(pattern), ({ 0: match, index }) => ({ start: index, end: index + match.length }));

/** Words and punctuation marks: MeCab's, if there is any Japanese. */
export function findWords(text: string): Span[] {
  if (!JAPANESE.test(text)) return spansOf(text, SPACED_WORD);
  return loadSegmenterSync()
    .words(text)
    .filter(({ surface }) => surface.trim() !== '');
}

/** Whether it is made of letters, and so may replace a word or be replaced. */
export const isWord = (text: string) => /^\p{L}[\p{L}\p{M}]*(?:['’][\p{L}\p{M}]+)*$/u.test(text);

export const capitalised = (text: string) => text.replace(/^./u, (first) => first.toUpperCase());

/** Equal for texts that differ only in letter case, character width or spacing, which is no rewording. */
export const wordingOf = (text: string) => text.normalize('NFKC').toLowerCase().replace(/\s+/g, '');
