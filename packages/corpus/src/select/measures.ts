import { scriptOf } from '../languages.js';

/** In Unicode characters. */
export function lengthOf(text: string): number {
  return /[\ud800-\udbff]/.test(text) ? [...text].length : text.length;
}

/** What is left of a sentence whether or not it was tokenised, lower-cased or changed in width. */
export function looseText(text: string): string {
  const folded = text.normalize('NFKC').toLowerCase();
  return folded.replace(/[^\p{L}\p{M}\p{N}]+/gu, '') || folded.trim();
}

/** The writing systems that use Chinese characters, which say in one character what an alphabet says in about three. */
const DENSE_SCRIPTS: Record<string, string[]> = {
  Jpan: ['Hani', 'Hira', 'Kana'],
  Kore: ['Hani', 'Hang'],
  Hans: ['Hani'],
  Hant: ['Hani'],
};

export const isDense = (language: string) => (scriptOf(language) ?? '') in DENSE_SCRIPTS;

const [UNSEEN, NO_LETTER, FOREIGN, NATIVE] = [0, 1, 2, 3];

/** Gives the share of a text's letters that are in a language's script, or 1 if it has none. Undefined if that script is unknown. */
export function scriptMeter(language: string): ((text: string) => number) | undefined {
  const script = scriptOf(language);
  if (!script) return undefined;
  const native = new RegExp((DENSE_SCRIPTS[script] ?? [script]).map((code) => `\\p{scx=${code}}`).join('|'), 'u');
  const classify = (character: string) =>
    !/\p{L}/u.test(character) ? NO_LETTER : native.test(character) ? NATIVE : FOREIGN;
  // Looking each character up is several times faster than matching it.
  const kinds = new Uint8Array(0x110000);
  return (text) => {
    let [letters, natives] = [0, 0];
    for (let i = 0; i < text.length; i++) {
      const code = text.codePointAt(i)!;
      if (code > 0xffff) i++;
      if (kinds[code] === UNSEEN) kinds[code] = classify(String.fromCodePoint(code));
      // Bit 1 marks a letter, and both bits a native one.
      const kind = kinds[code];
      letters += kind >> 1;
      natives += (kind >> 1) & kind;
    }
    return letters === 0 ? 1 : natives / letters;
  };
}
