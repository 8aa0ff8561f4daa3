import { HonyakuError } from '@honyaku/common';
import { readLocation } from '../formats/index.js';
import { scriptOf, splitLanguages } from '../languages.js';
import { labelOf } from '../paths.js';
import type { Corpus, Filter } from '../schema.js';
import type { ParallelRecord } from '../types.js';
import { isDense, lengthOf, looseText, scriptMeter } from './measures.js';
import { TextTable } from './text-table.js';

/** Why a pair is dropped. It gets the first that applies, in this order. */
export const REASONS = [
  'empty',
  'field',
  'short',
  'long',
  'ratio',
  'identical',
  'script',
  'overlap',
  'duplicate',
] as const;
export type Reason = (typeof REASONS)[number];

/** What `standard: true` stands for. These drop only what is very unlikely to be a translation. */
export function standardFilter(languages?: string) {
  const pair = splitLanguages(languages);
  return {
    maxLength: 1000,
    maxRatio: pair && isDense(pair[0]) === isDense(pair[1]) ? 4 : 12,
    dropIdentical: true,
    minScript: pair?.every(scriptOf) ? 0.1 : (false as const),
    dropDuplicates: true,
  };
}

function fieldTest([name, wanted]: [string, NonNullable<Filter['fields']>[string]]) {
  const textOf = ({ fields }: ParallelRecord) => String((fields?.[name] as string | undefined) ?? NaN);
  if (typeof wanted !== 'object' || Array.isArray(wanted)) {
    const values = new Set([wanted].flat().map(String));
    return (record: ParallelRecord) => values.has(textOf(record));
  }
  const { min = -Infinity, max = Infinity } = wanted;
  return (record: ParallelRecord) => Number(textOf(record)) >= min && Number(textOf(record)) <= max;
}

function scriptMeters(corpus: Corpus) {
  const [source, target] = splitLanguages(corpus.languages)?.map(scriptMeter) ?? [];
  if (source && target) return { source, target };
  throw new HonyakuError('option', `${labelOf(corpus)}: minScript needs two known languages; name them, as in ja-en.`);
}

async function excludedSentences({ filter, languages }: Corpus): Promise<TextTable | undefined> {
  if (!filter?.exclude?.length) return undefined;
  const sentences = new TextTable();
  for (const location of filter.exclude) {
    for await (const records of readLocation({ ...location, languages: location.languages ?? languages })) {
      for (const { source, target } of records) [source, target].forEach((text) => sentences.add(looseText(text)));
    }
  }
  return sentences;
}

/** Gives a function that starts a pass over the corpus, by giving one that says why a pair is dropped, if it is. */
export async function prepareFilter(corpus: Corpus): Promise<() => (record: ParallelRecord) => Reason | undefined> {
  const given = Object.entries(corpus.filter ?? {}).filter(([, value]) => value !== undefined);
  const filter: Filter = {
    ...(corpus.filter?.standard && standardFilter(corpus.languages)),
    ...Object.fromEntries(given),
  };
  const { minLength, maxLength, maxRatio, minScript, dropIdentical, dropDuplicates } = filter;
  const fieldTests = Object.entries(filter.fields ?? {}).map(fieldTest);
  const meters = minScript ? scriptMeters(corpus) : undefined;
  const excluded = await excludedSentences(corpus);
  const isExcluded = (text: string) => excluded !== undefined && excluded.find(looseText(text)) >= 0;

  return () => {
    const seen = new TextTable();
    return (record) => {
      const [source, target] = [record.source.trim(), record.target.trim()];
      if (!source || !target) return 'empty';
      if (!fieldTests.every((passes) => passes(record))) return 'field';
      const [sourceLength, targetLength] = [lengthOf(source), lengthOf(target)];
      const [shorter, longer] = [Math.min(sourceLength, targetLength), Math.max(sourceLength, targetLength)];
      if (minLength && shorter < minLength) return 'short';
      if (maxLength && longer > maxLength) return 'long';
      if (maxRatio && longer / shorter > maxRatio) return 'ratio';
      if (dropIdentical && source === target) return 'identical';
      if (minScript && Math.min(meters!.source(source), meters!.target(target)) < minScript) return 'script';
      if (isExcluded(source) || isExcluded(target)) return 'overlap';
      return dropDuplicates && seen.repeats(source, target) ? 'duplicate' : undefined;
    };
  };
}
