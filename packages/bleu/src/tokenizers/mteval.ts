// The tokenisers that descend from NIST's mteval scripts. Their quirks are part of every published score.
import { splitWords, trim } from '../python-text.js';

export function unescapeXml(text: string): string {
  if (!text.includes('&')) return text;
  return text.replaceAll('&quot;', '"').replaceAll('&amp;', '&').replaceAll('&lt;', '<').replaceAll('&gt;', '>');
}

/** Sets off all ASCII punctuation but the apostrophe, comma, hyphen and period. */
export function separateSymbols(text: string): string {
  return text.replace(/[!-&(-+/:-@[-`{-~]/g, ' $& ');
}

/** Sets off periods and commas unless they are inside a number, and hyphens that follow a digit. */
export function separateStops(text: string): string {
  return text
    .replace(/([^0-9])([.,])/g, '$1 $2 ')
    .replace(/([.,])([^0-9])/g, ' $1 $2')
    .replace(/([0-9])-/g, '$1 - ');
}

export function tokenize13a(line: string): string[] {
  const text = unescapeXml(line.replaceAll('<skipped>', '').replaceAll('-\n', ''));
  return splitWords(separateStops(separateSymbols(` ${text} `)));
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
  return splitWords(separateStops(separateSymbols(trim(line).replace(CHINESE, ' $& '))));
}
