// sacreBLEU's results depend on Python's strings and number formatting, which differ from JavaScript's.

/** Python's white space: unlike `\s`, it has U+001C to U+001F and U+0085, and lacks U+FEFF. */
export const SPACES = '\\t-\\r\\x1c-\\x20\\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000';
const SPACE = new RegExp(`[${SPACES}]`);
const NOT_SPACE = new RegExp(`[^${SPACES}]`);
const WORD = new RegExp(`[^${SPACES}]+`, 'g');

export function splitWords(text: string): string[] {
  return text.match(WORD) ?? [];
}

export function trimEnd(text: string): string {
  let end = text.length;
  while (end > 0 && SPACE.test(text[end - 1])) end--;
  return text.slice(0, end);
}

export function trim(text: string): string {
  return trimEnd(text.slice(Math.max(0, text.search(NOT_SPACE))));
}

/** Like `toFixed`, but an exact tie goes to the even digit: 6.25 is "6.2". */
export function fixed(value: number, digits: number): string {
  const isTie = (value * 2 ** (digits + 1)) % 2 === 1;
  const truncated = isTie ? value.toFixed(digits + 1).replace(/\.?5$/, '') : '';
  return /[02468]$/.test(truncated) ? truncated : value.toFixed(digits);
}
