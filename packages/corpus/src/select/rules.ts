import { HonyakuError } from '@honyaku/common';
import { splitLanguages } from '../languages.js';
import { labelOf } from '../paths.js';
import type { Corpus, Filter } from '../schema.js';
import type { ParallelRecord } from '../types.js';
import { looseText } from './loose-text.js';
import { isDense, lettersOf, scriptTest } from './scripts.js';
import { TextTable } from './text-table.js';

/** What may be wrong with a pair. */
export type Reason =
  'empty' | 'field' | 'short' | 'long' | 'ratio' | 'identical' | 'swapped' | 'script' | 'overlap' | 'duplicate';

/** A pair with no white space around its sides, and their lengths in characters. */
export interface Measured {
  source: string;
  target: string;
  sourceLength: number;
  targetLength: number;
  fields: ParallelRecord['fields'];
}

/** In Unicode characters. */
function lengthOf(text: string): number {
  return /[\ud800-\udbff]/.test(text) ? [...text].length : text.length;
}

export function measure(record: ParallelRecord): Measured {
  const source = record.source.trim();
  const target = record.target.trim();
  return { source, target, sourceLength: lengthOf(source), targetLength: lengthOf(target), fields: record.fields };
}

/** Says what is wrong with a pair, if the thing that it looks for is. */
export type Rule = (pair: Measured) => Reason | false;

/** What `standard: true` stands for. The limits are loose, so that a clean corpus loses little. */
function standardFilter(languages?: string): Filter {
  const pair = splitLanguages(languages);
  return {
    maxLength: 1000,
    maxRatio: pair && isDense(pair[0]) === isDense(pair[1]) ? 4 : 12,
    dropIdentical: true,
    minScript: pair?.every(lettersOf) ? 0.1 : false,
    dropDuplicates: true,
  };
}

/** A corpus's filter, with the standard limits written out. */
export function limitsOf({ filter = {}, languages }: Corpus): Filter {
  const given = Object.entries(filter).filter(([, value]) => value !== undefined);
  return { ...(filter.standard && standardFilter(languages)), ...Object.fromEntries(given) };
}

function fieldRule([name, wanted]: [string, NonNullable<Filter['fields']>[string]]): Rule {
  const valueOf = ({ fields }: Measured) => fields?.[name] as string | number | undefined;
  if (typeof wanted !== 'object' || Array.isArray(wanted)) {
    const values = new Set([wanted].flat().map(String));
    return (pair) => !values.has(String(valueOf(pair) ?? '')) && 'field';
  }
  const { min = -Infinity, max = Infinity } = wanted;
  return (pair) => {
    const value = valueOf(pair);
    if (value === undefined) return 'field';
    if (!Number.isNaN(Number(value))) return (Number(value) < min || Number(value) > max) && 'field';
    const cure = 'write numbers as in 0.75, or check "columns" and "header"';
    throw new HonyakuError(
      'input',
      `The field "${name}" holds ${JSON.stringify(value).slice(0, 40)}, which is no number; ${cure}.`,
    );
  };
}

function scriptRule(corpus: Corpus, least: number): Rule {
  const [inSource, inTarget] = splitLanguages(corpus.languages)?.map((language) => scriptTest(language, least)) ?? [];
  if (!inSource || !inTarget) {
    throw new HonyakuError(
      'option',
      `${labelOf(corpus)}: minScript needs two known languages; name them, as in ja-en.`,
    );
  }
  const fits = (source: string, target: string) => inSource(source) && inTarget(target);
  return ({ source, target }) => !fits(source, target) && (fits(target, source) ? 'swapped' : 'script');
}

/** The rules of a corpus's filter, for one pass over it. `excluded` holds the loose text of sentences to keep out. */
export function rulesOf(corpus: Corpus, excluded?: TextTable): Rule[] {
  const { fields = {}, minLength, maxLength, maxRatio, minScript, dropIdentical, dropDuplicates } = limitsOf(corpus);
  const shorter = (pair: Measured) => Math.min(pair.sourceLength, pair.targetLength);
  const longer = (pair: Measured) => Math.max(pair.sourceLength, pair.targetLength);
  const isExcluded = (text: string) => excluded!.find(looseText(text)) >= 0;
  const seen = new TextTable();
  const rules: Rule[] = [(pair) => shorter(pair) === 0 && 'empty', ...Object.entries(fields).map(fieldRule)];
  if (minLength) rules.push((pair) => shorter(pair) < minLength && 'short');
  if (maxLength) rules.push((pair) => longer(pair) > maxLength && 'long');
  if (maxRatio) rules.push((pair) => longer(pair) / shorter(pair) > maxRatio && 'ratio');
  if (dropIdentical) rules.push(({ source, target }) => source === target && 'identical');
  if (minScript) rules.push(scriptRule(corpus, minScript));
  if (excluded) rules.push(({ source, target }) => (isExcluded(source) || isExcluded(target)) && 'overlap');
  if (dropDuplicates) rules.push(({ source, target }) => seen.repeats(source, target) && 'duplicate');
  return rules;
}
