import { access } from 'node:fs/promises';
import { HonyakuError, isObject, onFile, repeatable } from '@honyaku/common';
import { isPipe } from '@honyaku/common/lines';
import { readLocation } from './formats/index.js';
import type { Groups } from './formats/record.js';
import { commonLanguages } from './own-languages.js';
import { withParses } from './parses/attach.js';
import { filesOf, labelOf } from './paths.js';
import { parseCorpus, type Corpus } from './schema.js';
import { prepareFilter } from './select/filter.js';
import { prepareSampling } from './select/sample.js';
import type { ParallelRecord } from './types.js';

/** Starts a pass over some records. */
type Pass = () => Groups;

async function* mapped(groups: Groups | ParallelRecord[][], change: (records: ParallelRecord[]) => ParallelRecord[]) {
  for await (const records of groups) yield change(records);
}

/** A corpus's records, with its parses, name, tags and fields. A pipe can be read only once, so it is kept if `again`. */
export async function openWhole(corpus: Corpus, again: boolean): Promise<Pass> {
  const paths = filesOf({ ...corpus, filter: undefined });
  for (const path of paths) await onFile('read', path, () => access(path));
  const parsers = (['source', 'target'] as const).flatMap((side) =>
    corpus.parses?.[side] ? withParses(side, corpus.parses[side]) : [],
  );
  const read = () => parsers.reduce((groups, addParses) => addParses(groups), readLocation(corpus));
  const kept = again && paths.some(isPipe) ? await Array.fromAsync(read()) : undefined;
  const constant = corpus.name === undefined ? corpus.fields : { corpus: corpus.name, ...corpus.fields };
  const withFields = (record: ParallelRecord) => {
    const own = record.fields?.tags;
    const tags = corpus.tags && { tags: { ...(isObject(own) && own), ...corpus.tags } };
    return { ...record, fields: { ...record.fields, ...constant, ...tags } };
  };
  const hasFields = constant ?? corpus.tags;
  return () => mapped(kept ?? read(), (records) => (hasFields ? records.map(withFields) : records));
}

async function openFiltered(corpus: Corpus, again: boolean): Promise<Pass> {
  const whole = await openWhole(corpus, again);
  if (!corpus.filter) return whole;
  const filter = await prepareFilter(corpus);
  return () => filter(whole());
}

/** The passes that make up a corpus: filtered, then sampled, then one for each unit of weight or part of one. */
async function openPasses(corpus: Corpus, again: boolean): Promise<Pass[]> {
  const { sample, weight = 1, seed = 1 } = corpus;
  const pass = await openFiltered(corpus, again || sample !== undefined || weight !== 1);
  const shares = Array.from({ length: Math.ceil(weight) }, (_, copy) => Math.min(1, weight - copy));
  if (sample === undefined && Number.isInteger(weight)) return shares.map(() => pass);
  const { pairs, taking } = await prepareSampling(pass(), seed);
  const size = sample === undefined ? pairs : Math.min(pairs, sample < 1 ? sample * pairs : sample);
  return shares.map((share) => () => mapped(pass(), taking(Math.max(1, Math.round(share * size)))));
}

/** A corpus that is read once, such as a dev or test set, has no use for a weight. */
export async function openOnce(corpus: Corpus, again = false): Promise<Pass> {
  if (corpus.weight === undefined) return (await openPasses(corpus, again))[0];
  throw new HonyakuError(
    'option',
    `${labelOf(corpus)}: "weight" is for training corpora; leave it out, or use "sample".`,
  );
}

/** A corpus's records, in bounded memory. A fault shows when it is reached, so read to the end before relying on any. */
export async function* streamCorpus(corpus: Corpus, languages?: string): AsyncGenerator<ParallelRecord> {
  for await (const records of (await openOnce(parseCorpus(corpus, languages)))()) yield* records;
}

export async function readCorpus(corpus: Corpus, languages?: string): Promise<ParallelRecord[]> {
  return (await Array.fromAsync((await openOnce(parseCorpus(corpus, languages)))())).flat();
}

/**
 * Several corpora one after another, each as often as its weight says, read from disk each time they are gone through.
 * A document's id starts with its corpus's place in the list and the number of its copy, so no two meet.
 */
export async function mixCorpora(corpora: Corpus[], languages?: string): Promise<AsyncIterable<ParallelRecord>> {
  const parts: { pass: Pass; prefix: string; repeated: boolean }[] = [];
  languages ??= await commonLanguages(corpora.map((corpus) => parseCorpus(corpus)));
  for (const [place, corpus] of corpora.entries()) {
    const passes = await openPasses(parseCorpus(corpus, languages), true);
    parts.push(...passes.map((pass, copy) => ({ pass, prefix: `${place + 1}.${copy + 1}:`, repeated: copy > 0 })));
  }
  return repeatable(async function* () {
    for (const { pass, prefix, repeated } of parts) {
      for await (const records of pass()) {
        for (const record of records) {
          const own = record.document === undefined ? record : { ...record, document: prefix + record.document };
          yield repeated ? { ...own, repeated } : own;
        }
      }
    }
  });
}
