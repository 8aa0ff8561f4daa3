import { HonyakuError } from '@honyaku/common';

type Range = readonly [first: number, last: number];

/** Bounds the work on one word, so that any line takes linear time. */
export const MAX_RUN = 64;

const SPACE = 0x20;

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

const longestRun = Uint8Array.from(KINDS, ({ longest }) => longest);
const kindOf = new Uint8Array(0x110000);
KINDS.forEach(({ ranges }, kind) => ranges.forEach(([first, last]) => kindOf.fill(kind, first, last + 1)));

/** How many UTF-16 units a code point takes. */
export const unitsOf = (code: number) => (code > 0xffff ? 2 : 1);

/** The rule of `wordEnd`, as a regular expression for Hugging Face. */
export function wordPattern(): string {
  const spell = (ranges: Range[]) =>
    ranges.map((range) => range.map((code) => `\\x{${code.toString(16)}}`).join('-')).join('');
  const runs = KINDS.filter(({ longest }) => longest > 0).map(({ ranges, longest }) => {
    const members = ranges.length > 0 ? spell(ranges) : `^${spell(KINDS.flatMap((kind) => kind.ranges))}`;
    return ` ?[${members}]{1,${longest}}`;
  });
  return [...runs, ' '].join('|');
}

function wordEnd(line: string, start: number, limit: number): number {
  let end = line.charCodeAt(start) === SPACE ? start + 1 : start;
  if (end === limit) return end;
  const kind = kindOf[line.codePointAt(end)!];
  for (let room = longestRun[kind]; room > 0 && end < limit; room--) {
    const code = line.codePointAt(end)!;
    if (kindOf[code] !== kind) break;
    end += unitsOf(code);
  }
  return end;
}

function checkedBoundaries(text: string, boundaries: readonly number[]): number[] {
  for (const offset of boundaries) {
    if (!Number.isInteger(offset) || offset < 0 || offset > text.length || text.codePointAt(offset - 1)! > 0xffff) {
      throw new HonyakuError(
        'input',
        `The word boundary ${offset} is not between two characters of a text of length ${text.length}; give UTF-16 offsets.`,
      );
    }
  }
  return boundaries.filter((offset) => offset > 0).sort((a, b) => a - b);
}

/**
 * Calls `visit` on each word, in order; no piece crosses a word's edge. `line` is the text after one added space, which
 * makes the first word look like any other.
 */
export function forEachWord(
  text: string,
  boundaries: readonly number[] | undefined,
  visit: (line: string, start: number, end: number) => void,
): void {
  const cuts = boundaries ? checkedBoundaries(text, boundaries) : [];
  if (text === '') return;
  cuts.push(text.length);
  const line = ` ${text}`;
  let start = 0;
  for (const cut of cuts) {
    while (start <= cut) {
      const end = wordEnd(line, start, cut + 1);
      visit(line, start, end);
      start = end;
    }
  }
}
