import { baseLanguage, closeness, languageOfHeading, splitLanguages } from '../languages.js';
import type { Reading } from './record.js';

/** Where each part of a record lies among a row's cells or an object's keys, counting from 0. */
export interface Layout {
  source: number;
  target: number;
  document?: number;
  fields: [name: string, place: number][];
}

const USUAL_HEADINGS = {
  source: /^(source|src|original|原文)([ _-]?(text|sentence))?$/,
  target: /^(target|tgt|trg|translation|訳文)([ _-]?(text|sentence))?$/,
  document: /^doc(ument)?([ _-]?id)?$/,
};

const plain = (heading: string) => heading.normalize('NFKC').trim().toLowerCase();

/** The one heading that best names a language, or -1 if none does or two do equally. */
function placeOfLanguage(headings: string[], wanted: string): number {
  const scores = headings.map((heading) => closeness(languageOfHeading(heading) ?? '', wanted));
  const best = Math.max(1, ...scores);
  return scores.indexOf(best) === scores.lastIndexOf(best) ? scores.indexOf(best) : -1;
}

/** The languages of the headings, if they are two. `id` and `no` are seldom meant as Indonesian and Norwegian. */
function languagesAmong(headings: string[]): string[] | undefined {
  const found = headings.flatMap((heading) => (/^(id|no)$/.test(heading) ? [] : (languageOfHeading(heading) ?? [])));
  return found.length === 2 ? found : undefined;
}

/** Whether two cells are the headings of a source and a target, and so not a pair of sentences. */
export function areHeadings(first: string, second: string): boolean {
  const meanings = [plain(first), plain(second)].map((heading) => {
    const language = languageOfHeading(heading);
    return language ? baseLanguage(language) : Object.values(USUAL_HEADINGS).find((usual) => usual.test(heading));
  });
  return !meanings.includes(undefined) && meanings[0] !== meanings[1];
}

/**
 * Matches `columns` to headings, whatever their letter case. A side that it does not name is found by its language or a
 * usual heading. Headings left over become fields. Undefined if something is not found.
 */
export function layoutOf(headings: string[], { columns = {}, languages, onOwnLanguages }: Reading): Layout | undefined {
  const names = headings.map(plain);
  const placeOf = (column: string | number) => (typeof column === 'number' ? column - 1 : names.indexOf(plain(column)));
  const given = new Map(Object.entries(columns).map(([role, column]) => [role, placeOf(column)]));
  if ([...given.values()].includes(-1)) return undefined;

  const usual = (role: keyof typeof USUAL_HEADINGS) => names.findIndex((name) => USUAL_HEADINGS[role].test(name));
  const pair =
    splitLanguages(languages) ?? (usual('source') < 0 || usual('target') < 0 ? languagesAmong(names) : undefined);
  const [source, target] = (['source', 'target'] as const).map((role, side) => {
    const byLanguage = pair ? placeOfLanguage(names, pair[side]) : -1;
    return given.get(role) ?? (byLanguage >= 0 ? byLanguage : usual(role));
  });
  if (source < 0 || target < 0 || source === target) return undefined;
  const tags = [source, target].flatMap((place) => languageOfHeading(names[place] ?? '') ?? []);
  if (!languages && tags.length === 2) onOwnLanguages?.(tags);

  const document = given.get('document') ?? usual('document');
  const taken = new Set([source, target, document, ...given.values()]);
  const leftOver = headings.map((name, place) => [name.trim(), place] as [string, number]);
  const fields = [
    ...leftOver.filter(([name, place]) => name && !taken.has(place)),
    ...[...given].filter(([role]) => !Object.hasOwn(USUAL_HEADINGS, role)),
  ];
  return { source, target, document: document < 0 ? undefined : document, fields };
}

/** Ends a message that says the two sides were not found. */
export function askForColumns(headings: string[], { columns, languages }: Reading): string {
  const sought = columns ? `the columns ${Object.values(columns).join(', ')}` : (languages ?? 'a source and a target');
  const shown = headings.slice(0, 12).map((heading) => JSON.stringify(heading.slice(0, 24)));
  const needsLanguages = !columns && !languages && headings.some((heading) => languageOfHeading(heading));
  const cure = `name ${needsLanguages ? 'the languages, as in ja-en, or ' : ''}the source and target with "columns"`;
  return `cannot find ${sought} among ${shown.join(', ')}; ${cure}`;
}
