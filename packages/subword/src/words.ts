import { HonyakuError } from '@honyaku/common';

type Range = readonly [first: number, last: number];

/** Bounds the work on one word, so that any line takes linear time. */
const MAX_RUN = 64;
/** In characters: a space and a run. */
export const MAX_WORD = 1 + MAX_RUN;

const SPACE = 0x20;
const HIGH_SURROGATES = 0xd800 >> 10;

// Ranges are spelt out because \p{…} changes with the Unicode version of each Node and each Hugging Face build.
const DIGITS: Range[] = [
  [0x30, 0x39],
  [0xff10, 0xff19],
];

/** Kana and kanji, with 々, 〆, 〇 and ー. */
const JAPANESE: Range[] = [
  [0x3005, 0x3007],
  [0x3041, 0x30fa],
  [0x30fc, 0x30ff],
  [0x3400, 0x9fff],
  [0xf900, 0xfaff],
  [0xff66, 0xff9f],
  [0x20000, 0x3ffff],
];

/** Controls, punctuation, symbols and emoji. The apostrophes ' and ’ are left to count as letters. */
const SYMBOLS: Range[] = [
  [0x00, 0x1f],
  [0x21, 0x26],
  [0x28, 0x2f],
  [0x3a, 0x40],
  [0x5b, 0x60],
  [0x7b, 0xbf],
  [0x2000, 0x200b],
  [0x200e, 0x2018],
  [0x201a, 0x2bff],
  [0x3000, 0x3004],
  [0x3008, 0x3040],
  [0x30fb, 0x30fb],
  [0xff01, 0xff0f],
  [0xff1a, 0xff20],
  [0xff3b, 0xff40],
  [0xff5b, 0xff65],
  [0x1f000, 0x1faff],
];

/** A word is an optional space and then a run of one kind. Whatever is in no range is a letter. */
const KINDS: { ranges: Range[]; longest: number }[] = [
  { ranges: [], longest: MAX_RUN },
  { ranges: JAPANESE, longest: MAX_RUN },
  { ranges: SYMBOLS, longest: MAX_RUN },
  // One digit at a time, so that a number is cut the same way wherever it stands.
  { ranges: DIGITS, longest: 1 },
  { ranges: [[SPACE, SPACE]], longest: 0 },
];

const SPACE_KIND = KINDS.length - 1;
const longestRun = Uint8Array.from(KINDS, ({ longest }) => longest);
const kindOf = new Uint8Array(0x110000);
KINDS.forEach(({ ranges }, kind) => ranges.forEach(([first, last]) => kindOf.fill(kind, first, last + 1)));

/** How many UTF-16 units a code point takes. */
export const unitsOf = (code: number) => (code > 0xffff ? 2 : 1);
export const utf8Length = (code: number) => (code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4);

/** The rule of `forEachWord`, as a regular expression for Hugging Face. */
export function wordPattern(): string {
  const spell = (ranges: Range[]) =>
    ranges.map((range) => range.map((code) => `\\x{${code.toString(16)}}`).join('-')).join('');
  const runs = KINDS.filter(({ longest }) => longest > 0).map(({ ranges, longest }) => {
    const members = ranges.length > 0 ? spell(ranges) : `^${spell(KINDS.flatMap((kind) => kind.ranges))}`;
    return ` ?[${members}]{1,${longest}}`;
  });
  return [...runs, ' '].join('|');
}

/** In rising order, once each, and without 0. */
export function checkedBoundaries(text: string, boundaries: readonly number[]): number[] {
  for (const offset of boundaries) {
    if (!Number.isInteger(offset) || offset < 0 || offset > text.length || text.codePointAt(offset - 1)! > 0xffff) {
      throw new HonyakuError(
        'input',
        `The word boundary ${offset} is not between two characters of a text of length ${text.length}; give UTF-16 offsets.`,
      );
    }
  }
  return [...new Set(boundaries)].filter((offset) => offset > 0).sort((a, b) => a - b);
}

const NO_CUTS: readonly number[] = [];
const word = new Int32Array(MAX_WORD);

/**
 * Calls `visit` on each word, in order; no piece crosses a word's edge. A space is added before the text, so that the
 * first word looks like any other. A word is the first `length` code points of an array that the next word overwrites.
 */
export function forEachWord(
  text: string,
  boundaries: readonly number[] | undefined,
  visit: (codes: Int32Array, length: number) => void,
): void {
  const cuts = boundaries?.length ? checkedBoundaries(text, boundaries) : NO_CUTS;
  const end = text.length;
  if (end === 0) return;
  word[0] = SPACE;
  let length = 1;
  let runKind = SPACE_KIND;
  let room = 0;
  let cutsPassed = 0;
  let cut = cuts.length > 0 ? cuts[0] : end;
  for (let i = 0; i < end; i++) {
    const isCut = i === cut;
    if (isCut) cut = ++cutsPassed < cuts.length ? cuts[cutsPassed] : end;
    let code = text.charCodeAt(i);
    if (code >> 10 === HIGH_SURROGATES) {
      code = text.codePointAt(i)!;
      i += unitsOf(code) - 1;
    }
    const kind = kindOf[code];
    if (kind !== runKind || room <= 0 || isCut) {
      if (runKind !== SPACE_KIND || kind === SPACE_KIND || isCut) {
        visit(word, length);
        length = 0;
      }
      runKind = kind;
      room = longestRun[kind];
    }
    word[length++] = code;
    room--;
  }
  visit(word, length);
}
