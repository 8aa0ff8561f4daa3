/** `ja_JP`, `JA-jp` and `jpn` all start with `ja`. Undefined if the text is no language tag. */
function localeOf(tag: string): Intl.Locale | undefined {
  try {
    return new Intl.Locale(tag.trim().replaceAll('_', '-'));
  } catch {
    return undefined;
  }
}

/** The two codes of a pair such as `ja-en`. */
export const splitLanguages = (pair?: string) => pair?.split('-') as [string, string] | undefined;

/** The language of a tag, without its region or script. */
export const baseLanguage = (tag: string) => localeOf(tag)?.language ?? tag.toLowerCase();

/** The ISO 15924 code of the script that a language is usually written in. */
export const scriptOf = (tag: string) => localeOf(tag)?.maximize().script;

/** 2 if a file's tag is the one wanted, 1 if it is the same language in another or no region, and otherwise 0. */
export function closeness(tag: string, wanted: string): number {
  if (baseLanguage(tag) !== baseLanguage(wanted)) return 0;
  if (localeOf(tag)?.baseName === localeOf(wanted)?.baseName) return 2;
  // Plain `zh` takes either script, but `zh_TW` must not take `zh-CN`.
  return !/[-_]/.test(wanted) || scriptOf(tag) === scriptOf(wanted) ? 1 : 0;
}

let codesByName: Map<string, string> | undefined;

/** Every language that has a two-letter code, by that code and by its names in English, Japanese and German. */
function knownLanguages(): Map<string, string> {
  const namers = ['en', 'ja', 'de'].map(
    (locale) => new Intl.DisplayNames(locale, { type: 'language', fallback: 'none' }),
  );
  const letters = [...'abcdefghijklmnopqrstuvwxyz'];
  const codes = letters
    .flatMap((first) => letters.map((second) => first + second))
    .filter((code) => namers[0].of(code));
  const namesOf = (code: string) => [code, ...namers.map((namer) => namer.of(code)?.toLowerCase() ?? code)];
  return new Map(codes.flatMap((code) => namesOf(code).map((name) => [name, baseLanguage(code)] as const)));
}

/** The pair that two files' names show, as `train.ja.gz` and `train.en.gz` show `ja-en`. */
export function languagesOfNames(source: string, target: string): string | undefined {
  const codes = [source, target].map(
    (path) => /(?:^|[./\\])([a-z]{2})(?:\.txt)?$/i.exec(path.replace(/\.gz$/i, ''))?.[1] ?? '',
  );
  return codes[0] !== codes[1] && codes.every(languageOfHeading) ? codes.join('-').toLowerCase() : undefined;
}

/** The language tag that a column's heading stands for, such as `ja-JP`, `jpn`, `Japanese` or `ja_sentence`. */
export function languageOfHeading(heading: string): string | undefined {
  if (heading.length > 30) return undefined;
  codesByName ??= knownLanguages();
  const name = heading.toLowerCase().replace(/^(text|sentence)[ _]|[ _](text|sentence)$/, '');
  if (name === 'jp') return 'ja';
  const isTag = /^[a-z]{2,3}([-_][a-z]{2}|[-_][a-z]{4})?$/.test(name) && codesByName.has(baseLanguage(name));
  return isTag ? name : codesByName.get(name);
}
