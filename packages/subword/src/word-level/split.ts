import { HonyakuError } from '@honyaku/common';
import { UNKNOWN } from '../sentencepiece/model.js';
import { checkedBoundaries } from '../words.js';

/** Marks the side on which punctuation touched its neighbour, so that a word is the same token wherever it stands. */
const JOINER = '￭';
const LETTER = String.raw`(?:[^\s\p{P}\p{S}]|['’])`;
/** A word starts and ends with a letter, a digit or an apostrophe. Any mark outside one is a token of its own. */
const TOKEN = new RegExp(String.raw`(${UNKNOWN}|${LETTER}(?:(?:(?!${UNKNOWN})\S)*${LETTER})?)|\S`, 'gu');
const JAPANESE = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}]`;
const MEETS_JAPANESE = new RegExp(`${JAPANESE} | ${JAPANESE}`, 'u');
const HIRAGANA = /\p{sc=Hiragana}/u;
/** Japanese words have about two characters, and unspaced sentences ten or more. */
const LONGEST_MEAN_WORD = 6;

export interface Word {
  /** Its name in a vocabulary: a word as written, or a mark with its joiners. */
  piece: string;
  /** In UTF-16 units. */
  start: number;
  end: number;
}

/** The tokens of a word-level vocabulary. `boundaries` are further offsets at which a word must end. */
export function splitWords(text: string, boundaries: readonly number[] = []): Word[] {
  const words: Word[] = [];
  let [from, afterMark] = [0, false];
  for (const to of boundaries.length > 0 ? [...checkedBoundaries(text, boundaries), text.length] : [text.length]) {
    for (const { 0: piece, 1: word, index } of text.slice(from, to).matchAll(TOKEN)) {
      const start = from + index;
      const last = words.at(-1);
      const touches = last?.end === start;
      if (touches && word && afterMark) last.piece += JOINER;
      words.push({ piece: touches && !word ? JOINER + piece : piece, start, end: start + piece.length });
      afterMark = !word;
    }
    from = to;
  }
  return words;
}

/** With one space between tokens, except at a joiner, or beside Japanese if that is written `unspaced`. */
export function joinWords(pieces: readonly string[], unspaced = false): string {
  const isJoined = (left: string, right: string) =>
    left.endsWith(JOINER) ||
    right.startsWith(JOINER) ||
    (unspaced && MEETS_JAPANESE.test(`${[...left].at(-1)} ${[...right][0]}`));
  const gapBefore = (piece: string, i: number) => (i === 0 || isJoined(pieces[i - 1], piece) ? '' : ' ');
  return pieces.map((piece, i) => gapBefore(piece, i) + piece.replaceAll(JOINER, '')).join('');
}

/** Whether these counts come from Japanese sentences that were never cut into words. */
export function isUnsegmented(counts: Iterable<[word: string, count: number]>): boolean {
  let [all, japanese, characters] = [0, 0, 0];
  for (const [word, count] of counts) {
    all += count;
    if (!HIRAGANA.test(word)) continue;
    japanese += count;
    characters += count * word.length;
  }
  return japanese > all / 10 && characters > LONGEST_MEAN_WORD * japanese;
}

const USUAL_SIZE = 30_000;

/**
 * The `size` commonest words, with ties in the order of their characters. With no size, those that occur twice, up to
 * 30,000, so that a model also learns what to do with an unknown word.
 */
export function commonWords(counts: Iterable<[word: string, count: number]>, size?: number): string[] {
  if (size !== undefined && !(Number.isInteger(size) && size > 0))
    throw new HonyakuError('option', `A vocabulary cannot have ${size} words; give a whole number from 1 up.`);
  return [...counts]
    .filter(([word, count]) => word !== UNKNOWN && (size !== undefined || count > 1))
    .sort(([a, ofA], [b, ofB]) => ofB - ofA || (a < b ? -1 : 1))
    .slice(0, size ?? USUAL_SIZE)
    .map(([word]) => word);
}
