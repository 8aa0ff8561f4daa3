import { splitWords, trimEnd } from '../python-text.js';
import { splitAtPunctuation, SYMBOLS, unescapeXml } from './mteval.js';

export interface TercomOptions {
  /** Sets off punctuation and the possessive 's, and reads XML's escapes. */
  normalized?: boolean;
  /** Drops `. , ? : ; ! " ( )`. */
  noPunct?: boolean;
  /** With `normalized`, makes a word of each ideograph; with `noPunct`, drops Asian punctuation too. */
  asianSupport?: boolean;
  caseSensitive?: boolean;
}

/** Runs of kana stay whole, as in tercom and sacreBLEU. */
const IDEOGRAPH = /[\u2e80-\u2eff\u31c0-\u31ef\u3200-\u4dbf\u4e00-\u9fff\uf900-\ufaff\ufe30-\ufe4f]/g;
const ASIAN_PUNCTUATION = /[、。〈-】〔-〟｡-･・．，？：；！＂（）]/g;
const POSSESSIVE = new RegExp(`'s(?=[ ${SYMBOLS}])`, 'g');

function normalize(line: string, asian?: boolean): string {
  const joined = unescapeXml(line.replaceAll('\n-', '').replaceAll('\n', ' '));
  const text = splitAtPunctuation(` ${joined} `.replace(POSSESSIVE, " 's")).join(' ');
  return asian ? text.replace(IDEOGRAPH, ' $& ').replace(ASIAN_PUNCTUATION, ' $& ') : text;
}

export function tokenizeTercom(line: string, options: TercomOptions): string[] {
  let text = trimEnd(options.caseSensitive ? line : line.toLowerCase());
  if (options.normalized) text = normalize(text, options.asianSupport);
  if (options.noPunct) text = text.replace(/[.,?:;!"()]/g, '');
  if (options.noPunct && options.asianSupport) text = text.replace(ASIAN_PUNCTUATION, '');
  return splitWords(text);
}
