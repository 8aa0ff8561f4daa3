import type { Span } from './words.js';

/** Evens out case, the width of Latin letters, spaces and apostrophes, and keeps every offset. */
const folded = (text: string) =>
  text
    .replace(/[！-～]/g, (wide) => wide.normalize('NFKC'))
    .replace(/\s/g, ' ')
    .replaceAll('’', "'")
    .replaceAll('İ', 'I')
    .toLowerCase();

/** Japanese has no spaces, so none of its letters continues a word. Script extensions take in the long mark ー. */
const continuesWord = (character = '') =>
  /[\p{L}\p{M}\p{N}]/u.test(character) && !/[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}]/u.test(character);
const isInsideWord = (text: string, at: number) => continuesWord(text[at - 1]) && continuesWord(text[at]);

/** Composing accents would move a text's offsets, so each name is held in every form instead. */
const formsOf = (name: string) => [name, ...['NFC', 'NFD', 'NFKC'].map((form) => name.normalize(form))];

/** A list of words and phrases, found in time that does not grow with its size. */
export class Names {
  private readonly names: Set<string>;
  private readonly lengths: Set<number>;

  constructor(names: readonly string[]) {
    this.names = new Set(names.flatMap((name) => formsOf(name.trim()).map(folded)).filter(Boolean));
    this.lengths = new Set(this.names.values().map(({ length }) => length));
  }

  findIn(original: string): Span[] {
    if (this.names.size === 0) return [];
    const text = folded(original);
    const found: Span[] = [];
    for (const length of this.lengths) {
      for (let start = 0, end = length; end <= text.length; start++, end++) {
        if (this.names.has(text.slice(start, end)) && !isInsideWord(text, start) && !isInsideWord(text, end))
          found.push({ start, end });
      }
    }
    return found;
  }
}
