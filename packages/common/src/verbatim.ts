/** A stretch of text that a translation or a paraphrase must carry over unchanged. */
export interface VerbatimSpan {
  kind: 'url' | 'placeholder';
  /** In UTF-16 units, as `text.slice` takes them. */
  start: number;
  end: number;
}

const either = (...patterns: RegExp[]) => patterns.map(({ source }) => source).join('|');

/** Japanese follows an address with no space, so other letters count only where a part of the path starts. */
const ADDRESS = either(
  /(?<![a-zA-Z\d])(?:[a-zA-Z][a-zA-Z\d+]{1,15}:\/\/|www\.(?=[\p{sc=Latin}\d-]{1,63}\.\w))(?:[!#-;=?-[\]_a-z~]|(?<=[/=#_])[\p{sc=Han}\p{sc=Katakana}ー]+|\p{sc=Latin})+/u,
  /(?<![\w.+-])[\w.+-]{1,64}@[a-zA-Z\d-]{1,63}(?:\.[a-zA-Z\d-]{1,63})+/u,
);

/** Every repeat that can fail has a bound, which keeps the search linear. */
const PLACEHOLDER = either(
  /\{\{[^{}\n]{1,100}\}\}/u,
  /[$%#]?\{(?:[\p{L}\p{N}_][^{}\s]{0,100}(?:, ?\w{1,20}){0,2}|:[^{}\s]{1,20})?\}/u,
  // After a digit the sign mostly means per cent, as in "20%OFF10%" and "5%-Gärung".
  /(?<!\d)%[A-Z_][A-Z\d_]{1,60}%/u,
  /(?:(?<!\d)|(?=%(?:[sd@(]|\d{1,2}\$)))%(?:\d{1,2}\$|\(\w{1,60}\))?[-+#0]?\d{0,3}(?:\.\d{1,2})?(?:ll?|z)?[sdifuxXeEgGc@](?:%%|(?!\p{sc=Latin}))/u,
  // A unit may follow the commonest ones, as in "%dMB" and "%.1fkm".
  /(?<!\d ?)%(?:\d{1,2}\$|\(\w{1,60}\))?(?:[sd]|\.\df)/u,
  /(?<!\w)\$[A-Z_][A-Z\d_]+/u,
  /<\/?[a-zA-Z][\w:-]{0,60}(?:\s[^<>=\n]{0,60}=[^<>\n]{1,500}|\s?\/)?>|<\/?\d{1,3}\/?>/u,
  /&(?:[a-zA-Z]{2,10}|#\d{1,7}|#x[\da-fA-F]{1,6});/u,
);

const VERBATIM = new RegExp(`(?<url>${ADDRESS})|${PLACEHOLDER}`, 'gu');

/** The sentence's own punctuation, and a bracket that was opened before the address, are no part of it. */
function addressLength(address: string): number {
  const endings = `.,;:!?'${address.includes('(') ? '' : ')'}${address.includes('[') ? '' : ']'}`;
  let length = address.length;
  while (endings.includes(address[length - 1])) length--;
  return length;
}

/**
 * Finds URLs, e-mail addresses and placeholders (`{name}`, `{{name}}`, `${name}`, `%s`, `%1$d`, `%(name)s`, `%NAME%`,
 * `$NAME`, markup tags and entities), in order and with no overlap.
 */
export function findVerbatim(text: string): VerbatimSpan[] {
  return Array.from(text.matchAll(VERBATIM), ({ 0: match, index: start, groups }) =>
    groups!.url
      ? { kind: 'url', start, end: start + addressLength(match) }
      : { kind: 'placeholder', start, end: start + match.length },
  );
}
