import type { ParsedWord } from '../types.js';
import type { ConlluSentence } from './conllu.js';

/**
 * What a parse and its sentence must agree on. Parsers move spaces and normalise, and corpora are often lower-cased
 * afterwards. Decomposing, unlike composing, treats each character on its own, so lengths add up.
 */
export const lettersOf = (text: string) =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .replace(/[\s\u0085\x1c-\x1f]+/g, ''); // eslint-disable-line no-control-regex

const knownLengths = new Int8Array(0x110000).fill(-1);

function lettersIn(codePoint: number): number {
  if (knownLengths[codePoint] < 0) knownLengths[codePoint] = lettersOf(String.fromCodePoint(codePoint)).length;
  return knownLengths[codePoint];
}

function countLetters(text: string): number {
  let count = 0;
  for (const character of text) count += lettersIn(character.codePointAt(0)!);
  return count;
}

/** A stretch of the text, and how many words stand for it. */
interface Token {
  form: string;
  words: number;
}

/** The parts of `didn't` spell it, and so each has a stretch of its own. Those of `zum` share one. */
export function tokensOf({ forms, multiwords }: ConlluSentence): Token[] {
  const tokens: Token[] = [];
  for (let word = 0; word < forms.length; word += tokens.at(-1)!.words) {
    const whole = multiwords?.get(word);
    const parts = whole ? forms.slice(word, word + whole.words) : [];
    const isFused = whole && parts.length > 0 && lettersOf(parts.join('')) !== lettersOf(whole.form);
    tokens.push(isFused ? { form: whole.form, words: parts.length } : { form: forms[word], words: 1 });
  }
  return tokens;
}

/** Parsers make words of stray spaces. What depends on one goes to its head. */
function withoutBlanks(words: ParsedWord[]): ParsedWord[] {
  const isBlank = ({ start, end }: ParsedWord) => start === end;
  if (!words.some(isBlank)) return words;
  let kept = 0;
  const places = words.map((word) => (isBlank(word) ? -1 : kept++));
  return words.flatMap((word) => {
    let { head } = word;
    while (head !== null && head >= 0 && isBlank(words[head])) ({ head } = words[head]);
    return isBlank(word) ? [] : { ...word, head: head === null || head < 0 ? head : places[head] };
  });
}

/** The words of sentences whose letters, one after another, are those of `text`. */
export function locateWords(text: string, sentences: ConlluSentence[]): ParsedWord[] {
  const words: ParsedWord[] = [];
  let [at, owed] = [0, 0];
  function advance(): number {
    const codePoint = text.codePointAt(at)!;
    at += codePoint > 0xffff ? 2 : 1;
    return lettersIn(codePoint);
  }
  for (const sentence of sentences) {
    const before = words.length;
    for (const token of tokensOf(sentence)) {
      const letters = countLetters(token.form);
      // One character, such as ㍿, may hold the letters of several words.
      const isShared = owed < 0 && letters > 0;
      while (!isShared && at < text.length && lettersIn(text.codePointAt(at)!) === 0) advance();
      const start = isShared ? at - 1 : at;
      for (owed += letters; owed > 0 && at < text.length;) owed -= advance();
      for (let part = 0; part < token.words; part++) {
        const head = sentence.heads[words.length - before];
        words.push({ start, end: at, head: head === null || head < 0 ? head : before + head });
      }
    }
  }
  return withoutBlanks(words);
}
