import { isAbsolute, join } from 'node:path';
import type { Corpus, CorpusLocation } from './schema.js';

const PATH_KEYS = ['file', 'source', 'target', 'documents'] as const;

/** Every file that reading the corpus opens, those that its filter excludes too. */
export function filesOf(corpus: Corpus): string[] {
  const others = [corpus.parses ?? {}, ...(corpus.filter?.exclude ?? [])];
  const own = (given: Corpus) => PATH_KEYS.flatMap((key) => given[key] ?? []);
  return [corpus, ...others].flatMap(own);
}

/** What messages call a corpus. */
export const labelOf = ({ file, source, target }: CorpusLocation) => file ?? `${source} and ${target}`;

/** Makes a corpus's relative paths start from `folder`. What is malformed stays as it is, for the schema to refuse. */
export function rebaseCorpus<Given>(given: Given, folder: string): Given {
  if (Array.isArray(given)) return given.map((item: unknown) => rebaseCorpus(item, folder)) as Given;
  if (typeof given !== 'object' || given === null) return given;
  const rebased = Object.entries(given).map(([key, value]: [string, unknown]) => {
    if (['filter', 'exclude', 'parses'].includes(key)) return [key, rebaseCorpus(value, folder)];
    const isPath = typeof value === 'string' && value !== '' && PATH_KEYS.some((known) => known === key);
    return [key, isPath && !isAbsolute(value) ? join(folder, value) : value];
  });
  return Object.fromEntries(rebased) as Given;
}
