import { HonyakuError } from '@honyaku/common';

const LISTED = 12;

/** The locale makes `ja`, `jpn`, `ja_XX` and `jpn_Jpan` one language, and knows each language's usual script. */
function localeOf(code: string): Intl.Locale | undefined {
  try {
    return new Intl.Locale(code.replaceAll('_', '-')).maximize();
  } catch {
    return undefined;
  }
}

export const languageOf = (code: string) => localeOf(code)?.language;

/** The model's own code for a language. `zh_TW` never stands for a model's `zh_CN`, though `zh` may. */
export function findCode(wanted: string, codes: readonly string[]): string | undefined {
  if (codes.includes(wanted)) return wanted;
  const locale = localeOf(wanted);
  const alike = codes.filter((code) => locale && languageOf(code) === locale.language);
  const inScript = alike.find((code) => localeOf(code)!.script === locale!.script);
  return inScript ?? (alike.length === 1 && !wanted.includes('_') ? alike[0] : undefined);
}

export function requireCode(wanted: string, codes: readonly string[], model: string): string {
  const code = findCode(wanted, codes);
  if (code !== undefined) return code;
  const near = codes.filter((code) => code[0] === wanted[0].toLowerCase());
  const listed = (codes.length > LISTED && near.length > 0 ? near : codes).slice(0, LISTED).join(', ');
  throw new HonyakuError('option', `${model} has no language "${wanted}"; its codes include ${listed}.`);
}

export function sidesOf(direction: string): [source: string, target: string] {
  const [, source, target] = /^(\w+)-(\w+)$/.exec(direction) ?? [];
  if (source) return [source, target];
  throw new HonyakuError('option', `"${direction}" is no pair of languages; write two codes, such as ja-en.`);
}
