import { createHash } from 'node:crypto';
import { repeatable } from '@honyaku/common';
import type { ParallelRecord, Translation } from '@honyaku/corpus';
import type { Side } from '../model/architecture.js';
import type { Plugin, Sentence } from '../model/plugin.js';
import type { Records } from './survey.js';

/** Each plug-in's state in a document, in the order of the plug-ins. */
export type Carried = unknown[];

export type CarryingRecord = ParallelRecord & { carried?: Carried; studied?: unknown[] };

const carries = (plugin: Plugin, input: Side) => 'carry' in plugin && (plugin.carriesFrom ?? input) === input;

export const anyCarries = (plugins: Plugin[], input: Side) => plugins.some((plugin) => carries(plugin, input));

/** The states for the sentence after this one. */
export function carryOn(
  plugins: Plugin[],
  input: Side,
  carried: Carried | undefined,
  sentence: Sentence,
  translation: Translation,
) {
  return plugins.map((plugin, i) =>
    carries(plugin, input) ? plugin.carry!(carried?.[i], sentence, translation) : carried?.[i],
  );
}

/**
 * Gives each record what the plug-ins carried from the references before it, while it still has its neighbours, so that
 * no shuffling can mix documents up. `hash` stands for those states in a cache key.
 */
export async function withCarried(given: Records, plugins: Plugin[]): Promise<{ records: Records; hash?: string }> {
  if (!anyCarries(plugins, 'source')) return { records: given };
  async function* records(): AsyncGenerator<CarryingRecord> {
    let last: { document?: string; carried?: Carried } = {};
    for await (const record of given) {
      const { document, target } = record;
      const carried = document === last.document ? last.carried : undefined;
      yield { ...record, carried };
      last =
        document === undefined
          ? {}
          : { document, carried: carryOn(plugins, 'source', carried, record, { text: target }) };
    }
  }
  const hash = createHash('sha256');
  for await (const { carried = [] } of records()) hash.update(JSON.stringify(carried));
  return { records: repeatable(records), hash: hash.digest('hex') };
}

/**
 * Records are one document only while they are neighbours, but requests are one wherever they share an id. So before
 * records become requests, a document that takes up an earlier one's id gets its own.
 */
export function withDistinctDocuments(records: readonly ParallelRecord[]): ParallelRecord[] {
  const taken = new Set<string>();
  let id = '';
  return records.map((record, index) => {
    if (record.document === undefined) return record;
    if (record.document !== records[index - 1]?.document) {
      for (id = record.document; taken.has(id);) id += `#${index + 1}`;
      taken.add(id);
    }
    return { ...record, document: id };
  });
}
