import { findVerbatim } from '@honyaku/common';
import { loadSegmenterSync } from '@honyaku/segment';
import { JAPANESE, spansOf, type Span } from './words.js';

export interface ProtectionOptions {
  /** Digits, kanji numerals and English number words. Each kind is protected unless it is `false`. */
  numbers?: boolean;
  urls?: boolean;
  placeholders?: boolean;
  /** Words or phrases, matched in any letter case. */
  names?: readonly string[];
}

const NUMBER_WORDS =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen ' +
  'eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion trillion';
/** A new word here would turn March into three years. */
const UNIT = '(?:世紀|時間|週間|[かヶカ]月|[年月日時分秒円人歳])';
const NUMBER = new RegExp(
  String.raw`(?:(?<![\p{sc=Latin}\p{N}])[-−])?\p{N}+(?:[.,:．，]\p{N}+)*${UNIT}?|(?<!\p{sc=Latin})(?:${NUMBER_WORDS.replaceAll(' ', '|')})(?!\p{sc=Latin})`,
  'giu',
);
const IS_UNIT = new RegExp(`^${UNIT}$`);
const NUMERAL = '[一二三四五六七八九十百千万億兆]';
const HAS_NUMERAL = new RegExp(NUMERAL);
/** Words that the dictionary holds whole, such as 三つ and 二人. */
const COUNT = new RegExp(`^${NUMERAL}+[つ人日月]?$`);

/** The same kanji are also parts of words, as in 一緒 and 千葉, so MeCab decides. */
function kanjiNumbers(text: string): Span[] {
  if (!HAS_NUMERAL.test(text)) return [];
  const words = loadSegmenterSync().words(text);
  return words.filter(({ surface }, i) => COUNT.test(IS_UNIT.test(surface) ? (words[i - 1]?.surface ?? '') : surface));
}

/** Lower case that keeps every offset. */
const folded = (text: string) => text.replaceAll('İ', 'I').toLowerCase();

const continuesWord = (character = '') => /[\p{L}\p{M}\p{N}]/u.test(character) && !JAPANESE.test(character);
const isInsideWord = (text: string, at: number) => continuesWord(text[at - 1]) && continuesWord(text[at]);

/** Knows what no paraphrase may change. */
export class Protection {
  private readonly names: Set<string>;
  private readonly nameLengths: number[];

  constructor(private readonly options: ProtectionOptions = {}) {
    this.names = new Set(options.names?.map((name) => folded(name.trim())).filter(Boolean));
    this.nameLengths = [...new Set([...this.names].map(({ length }) => length))];
  }

  /** The protected parts of a text. They may overlap. */
  spans(text: string): Span[] {
    const { numbers = true, urls = true, placeholders = true } = this.options;
    return [
      ...findVerbatim(text).filter(({ kind }) => (kind === 'url' ? urls : placeholders)),
      ...(numbers ? [...spansOf(text, NUMBER), ...kanjiNumbers(text)] : []),
      ...this.namesIn(text),
    ];
  }

  /** A test of whether a rewording holds the sentence's protected parts and no others, in any order. */
  keptBy(sentence: string): (rewording: string) => boolean {
    const partsOf = (text: string) =>
      this.spans(text)
        .map(({ start, end }) => text.slice(start, end))
        .sort()
        .join('\n');
    const parts = partsOf(sentence);
    return (rewording) => partsOf(rewording) === parts;
  }

  private namesIn(original: string): Span[] {
    const text = folded(original);
    const found: Span[] = [];
    for (const length of this.nameLengths) {
      for (let start = 0, end = length; end <= text.length; start++, end++) {
        if (this.names.has(text.slice(start, end)) && !isInsideWord(text, start) && !isInsideWord(text, end))
          found.push({ start, end });
      }
    }
    return found;
  }
}
