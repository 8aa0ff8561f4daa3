import { scriptOf } from '../languages.js';

/** The writing systems that use Chinese characters, which say in one character what an alphabet says in about three. */
const DENSE_SCRIPTS: Record<string, string[]> = {
  Jpan: ['Hani', 'Hira', 'Kana'],
  Kore: ['Hani', 'Hang'],
  Hans: ['Hani'],
  Hant: ['Hani'],
};

export const isDense = (language: string) => (scriptOf(language) ?? '') in DENSE_SCRIPTS;

/** Matches the characters of a language's script. Undefined if Unicode has no such script. */
export function lettersOf(language: string): RegExp | undefined {
  const script = scriptOf(language) ?? '';
  try {
    return new RegExp((DENSE_SCRIPTS[script] ?? [script]).map((code) => `\\p{scx=${code}}`).join('|'), 'u');
  } catch {
    return undefined;
  }
}

const [UNSEEN, NO_LETTER, FOREIGN, NATIVE] = [0, 1, 2, 3];

/** Tells whether `least` of a text's letters are in a language's script. Undefined if that script is unknown. */
export function scriptTest(language: string, least: number): ((text: string) => boolean) | undefined {
  const native = lettersOf(language);
  if (!native) return undefined;
  const classify = (character: string) =>
    !/\p{L}/u.test(character) ? NO_LETTER : native.test(character) ? NATIVE : FOREIGN;
  // Looking each character up is several times faster than matching it.
  const kinds = new Uint8Array(0x110000);
  return (text) => {
    let [letters, natives] = [0, 0];
    for (let i = 0; i < text.length && natives < least * text.length; i++) {
      const code = text.codePointAt(i)!;
      if (code > 0xffff) i++;
      if (kinds[code] === UNSEEN) kinds[code] = classify(String.fromCodePoint(code));
      // Bit 1 marks a letter, and both bits a native one.
      const kind = kinds[code];
      letters += kind >> 1;
      natives += (kind >> 1) & kind;
    }
    return letters === 0 || natives / letters >= least;
  };
}
