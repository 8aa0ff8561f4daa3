import { loadSegmenterSync } from '@honyaku/segment';

/** How one side of a corpus is cut into words: at spaces and punctuation, by MeCab, or after each Chinese character. */
export const SPLITTINGS = ['spaces', 'japanese', 'chinese'] as const;
export type Splitting = (typeof SPLITTINGS)[number];

const WORD = { spaces: /['’]?[\p{L}\p{M}\p{N}]+|\S/gu, chinese: /['’]?(?:(?!\p{sc=Han})[\p{L}\p{M}\p{N}])+|\S/gu };
const RUN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]+/gu;
const KANA = /[\p{sc=Hiragana}\p{sc=Katakana}]/u;
/** Runs of kana and kanji average under two characters in text that has been split, and about eight in raw text. */
const LONGEST_MEAN_WORD = 3.5;

/** Text that another tool has split keeps its words. */
export function chooseSplitting(texts: string[]): Splitting {
  const runs = texts.flatMap((text) => text.match(RUN) ?? []);
  const characters = runs.reduce((total, run) => total + run.length, 0);
  // A few quoted names do not make a side Japanese.
  if (2 * runs.length < texts.length || characters <= LONGEST_MEAN_WORD * runs.length) return 'spaces';
  return 10 * runs.filter((run) => KANA.test(run)).length > runs.length ? 'japanese' : 'chinese';
}

/** Where each word of a text ends. */
export function wordEnds(text: string, splitting: Splitting): number[] {
  const ends: number[] = [];
  if (splitting === 'japanese') {
    for (const { surface, end } of loadSegmenterSync().words(text)) if (surface.trim()) ends.push(end);
  } else {
    // A failed test leaves the pattern ready for the next text.
    for (const word = WORD[splitting]; word.test(text);) ends.push(word.lastIndex);
  }
  return ends;
}

/** The words as the aligner and the grammar compare them. None holds a space. */
export const wordsAt = (text: string, ends: number[]) =>
  ends.map((end, i) =>
    text
      .slice(ends[i - 1] ?? 0, end)
      .normalize('NFKC')
      .replace(/\s/g, '')
      .toLowerCase(),
  );
