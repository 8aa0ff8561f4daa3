import { loadSegmenterSync } from '@honyaku/segment';
import { spansOf, type Span } from './words.js';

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

/** A number's parts are one span, or 二十三 could become 三十二, and 1/2 could become 2/1. */
export function numbersIn(text: string): Span[] {
  const numbers: Span[] = [];
  for (const { start, end } of [...spansOf(text, NUMBER), ...kanjiNumbers(text)].sort((a, b) => a.start - b.start)) {
    const last = numbers.at(-1);
    if (last && /^[ /-]?$/.test(text.slice(last.end, start))) last.end = Math.max(last.end, end);
    else numbers.push({ start, end });
  }
  return numbers;
}
