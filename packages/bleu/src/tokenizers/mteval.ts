// The tokenisers that descend from NIST's mteval scripts. Their quirks are part of every published score.
import { HonyakuError } from '@honyaku/common';
import { SPACES, splitWords, trim } from '../python-text.js';

export function unescapeXml(text: string): string {
  if (!text.includes('&')) return text;
  return text.replaceAll('&quot;', '"').replaceAll('&amp;', '&').replaceAll('&lt;', '<').replaceAll('&gt;', '>');
}

/** All ASCII punctuation but the apostrophe, comma, hyphen and period. */
export const SYMBOLS = '!-&(-+/:-@[-`{-~';
/**
 * A period or comma stays in a number, where either edge of the text counts as a digit. The scripts take a run of them
 * two characters at a time, so its parity decides whether the last one stays: `a..5` gives `a . .5`.
 */
const STOP_IN_NUMBER = '[.,](?!\\D)(?<=(?:^|\\d|[^\\d.,][.,])(?:[.,]{2})*[.,])';
const HYPHEN_IN_WORD = '(?<!\\d)-';
const TOKEN = new RegExp(`(?:[^${SPACES}${SYMBOLS}.,-]+|${STOP_IN_NUMBER}|${HYPHEN_IN_WORD})+|[^${SPACES}]`, 'g');
/** One token of several million hyphens would overflow the regular expression's stack. */
const MAX_CHARACTERS = 2_000_000;

/** Gives in one pass the tokens that the scripts reach by four substitutions and a split. */
export function splitAtPunctuation(text: string): string[] {
  if (text.length <= MAX_CHARACTERS) return text.match(TOKEN) ?? [];
  const cause = `Cannot tokenise more than ${MAX_CHARACTERS} characters at once`;
  throw new HonyakuError('input', `${cause}; put one sentence on each line.`);
}

export function tokenize13a(line: string): string[] {
  const text = unescapeXml(line.replaceAll('<skipped>', '').replaceAll('-\n', ''));
  return splitAtPunctuation(` ${text} `);
}

export function tokenizeInternational(line: string): string[] {
  return splitWords(
    line
      .replace(/(\P{N})(\p{P})/gu, '$1 $2 ')
      .replace(/(\p{P})(\P{N})/gu, ' $1 $2')
      .replace(/\p{S}/gu, ' $& '),
  );
}

// sacreBLEU means to include the ideographs above U+20000, but its escapes select U+2001 to U+2A6D instead.
const CHINESE =
  /[\u2001-\u2a6d\u2e80-\u2fdf\u2ff0-\u303f\u3100-\u312f\u31a0-\u31ef\u3200-\u4db5\u4e00-\u9fbb\uf900-\ufa2d\ufa30-\ufa6a\ufa70-\ufad9\ufe10-\ufe1f\ufe30-\ufe4f\uff00-\uffef]/g;

export function tokenizeChinese(line: string): string[] {
  return splitAtPunctuation(trim(line).replace(CHINESE, ' $& '));
}
