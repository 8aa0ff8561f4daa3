export interface Detection {
  language: string;
  /** From 0 to 100. */
  confidence: number;
}

/** The names of ISO 15924 that stand for several of Unicode's scripts, or for part of one. */
const SCRIPTS: Record<string, string[]> = {
  Jpan: ['Hani', 'Hira', 'Kana'],
  Kore: ['Hang', 'Hani'],
  Hans: ['Hani'],
  Hant: ['Hani'],
};
/** One of these says as much as about three letters of an alphabet. */
const DENSE = /[\p{scx=Hani}\p{scx=Hira}\p{scx=Kana}\p{scx=Hang}]/u;

/** Names and acronyms are written so in any language, as in "iPhone Pro Maxを買う", and so count as two letters. */
const shortenNames = (text: string) =>
  text.replace(/[\p{Lu}\p{Ll}]+/gu, (word) => (/\p{Lu}/u.test(word) ? word.slice(0, 2) : word));

const patterns = new Map<string, RegExp>();

function lettersOf(language: string): RegExp {
  try {
    const script = new Intl.Locale(language).maximize().script!;
    return new RegExp((SCRIPTS[script] ?? [script]).map((name) => `\\p{scx=${name}}`).join('|'), 'u');
  } catch {
    return /\P{Any}/u; // The code is of no known language.
  }
}

/** The languages whose scripts the text is in, likeliest first. Those that fit alike share their confidence. */
export function detect(text: string, languages: string[]): Detection[] {
  const letters = shortenNames(text).match(/\p{L}/gu) ?? [];
  const weigh = (some: string[]) => some.reduce((sum, letter) => sum + (DENSE.test(letter) ? 3 : 1), 0);
  const all = weigh(letters);
  const shares = languages.map((language) => {
    const pattern = patterns.getOrInsertComputed(language, lettersOf);
    return { language, share: weigh(letters.filter((letter) => pattern.test(letter))) / (all || 1) };
  });
  return shares
    .filter(({ share }) => share > 0 || all === 0)
    .sort((a, b) => b.share - a.share)
    .map(({ language, share }) => ({
      language,
      confidence: Math.round((100 * share) / shares.filter((other) => other.share === share).length),
    }));
}
