/** End marks, closing quotes, white space; or a line break. Each part is optional after the first, so nothing backtracks. */
const POSSIBLE_END = /([.!?。｡．！？]+)([”’)\]」』）】〉》]*(?:["']+(?=\s|$))?)(\s*)|\n\s*/g;
const JAPANESE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー「」『』]/u;
/** Particles that carry a sentence on after a quotation or an exclamation, as in 「行こう。」と言った. */
const CONTINUATION = /^(?:と(?!ころ|ても|にかく|りあえず)|って|など|なんて|[のをがに、，]|は(?!い|じめ)|で(?![はも]))/;

const words = (list: string) => new Set(list.split(' '));
const NEVER_LAST = words(
  'mr mrs ms dr prof rev hon st mt gen col capt lt sgt sen rep gov pres messrs vs cf e.g i.e approx',
);
const BEFORE_NUMBER = words(
  'no nos vol fig figs eq p pp ch sec art ca al jan feb mar apr jun jul aug sep sept oct nov dec',
);
const SOMETIMES_LAST = words('inc ltd co corp bros jr sr etc dept ave blvd ph.d');
/** After an abbreviation, a capital may only be a name. These words show that a new sentence has begun. */
const OPENER =
  /^["“]?(?:The|This|That|These|There|They|Then|He|She|It|We|You|I|But|And|However|In|If|When|What)[\s,'’]/;

const BRACKETS: Record<string, string> = { '」': '「', '』': '『', '）': '（', ')': '(', '】': '【' };
/** A longer quotation is split all the same: callers split in order to get pieces of a manageable size. */
const LONGEST_UNSPLIT_QUOTATION = 200;

/** Marks each position that lies between a bracket and its partner. A bracket with no partner protects nothing. */
function bracketedPositions(text: string): Uint8Array {
  const bracketed = new Uint8Array(text.length + 1);
  let open: Record<string, number[]> = {};
  for (const { 0: mark, index } of text.matchAll(/[「『（(【」』）)】\n]/g)) {
    if (mark === '\n') open = {};
    else if (!(mark in BRACKETS)) (open[mark] ??= []).push(index);
    else {
      const start = open[BRACKETS[mark]]?.pop() ?? -Infinity;
      if (index - start <= LONGEST_UNSPLIT_QUOTATION) bracketed.fill(1, start + 1, index + 1);
    }
  }
  return bracketed;
}

function periodEndsSentence(before: string, after: string): boolean {
  const word = /[\p{L}.]*$/u.exec(before)![0];
  const lowerCase = word.toLowerCase();
  if (NEVER_LAST.has(lowerCase)) return false;
  if (BEFORE_NUMBER.has(lowerCase) && /^\(?\d/.test(after)) return false;
  const isInitials = /^(?:\p{Lu}|(?:\p{L}\.)+\p{L})$/u.test(word);
  return isInitials || SOMETIMES_LAST.has(lowerCase) ? OPENER.test(after) : true;
}

/** `before` and `after` are a few characters from each side of the candidate. */
function endsSentence([, marks, closers, space]: string[], before: string, after: string): boolean {
  if (/[。｡]/.test(marks)) return !closers || (!/[)）]$/.test(closers) && !CONTINUATION.test(after)) || space !== '';
  if (marks === '．') return !/[0-9０-９A-Za-zＡ-Ｚａ-ｚ]$/.test(before);
  const inJapanese = JAPANESE.test(before.slice(-1)) || JAPANESE.test(after[0]);
  if (/[！？]/.test(marks) || (inJapanese && /[!?]/.test(marks))) return !CONTINUATION.test(after);
  if (!space || /^[\p{Ll}.,;:]/u.test(after)) return false;
  return marks !== '.' || closers !== '' || periodEndsSentence(before, after);
}

/**
 * Splits Japanese, English or a mixture into sentences, by rules and in linear time. The pieces concatenate back to
 * exactly the text: white space stays with the sentence before it.
 */
export function splitSentences(text: string): string[] {
  const bracketed = bracketedPositions(text);
  const sentences: string[] = [];
  const firstWord = text.search(/\S/);
  let start = 0;
  for (const match of text.matchAll(POSSIBLE_END)) {
    const end = match.index + match[0].length;
    if (end === text.length || match.index <= firstWord) continue;
    if (!match[0].includes('\n')) {
      const before = text.slice(Math.max(start, match.index - 16), match.index);
      const isListNumber = match.index - start < 16 && /^\s*\d{1,2}$/.test(before) && match[1] === '.';
      if (bracketed[end] || isListNumber || !endsSentence(match, before, text.slice(end, end + 12))) continue;
    }
    sentences.push(text.slice(start, end));
    start = end;
  }
  if (start < text.length) sentences.push(text.slice(start));
  return sentences;
}
