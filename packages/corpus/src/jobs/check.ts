import { HonyakuError } from '@honyaku/common';
import { openOnce, readCorpus } from '../open.js';
import { labelOf } from '../paths.js';
import { parseCorpus, type Corpus, type Filter } from '../schema.js';
import { wholeDocument } from '../select/gaps.js';
import { looseText } from '../select/loose-text.js';
import { limitsOf, measure, rulesOf, type Reason } from '../select/rules.js';
import { TextTable } from '../select/text-table.js';
import type { ParallelRecord } from '../types.js';
import { Histogram, type Spread } from './histogram.js';

const EXAMPLES = 5;

/** How many pairs, and the numbers of the first few, from 1. */
export interface Finding {
  count: number;
  first: number[];
}

export interface CheckReport {
  pairs: number;
  documents: number;
  /** In characters, over pairs with no empty side. The ratio is the target's length over the source's. */
  lengths: Record<'source' | 'target' | 'ratio', Spread>;
  /** What the standard filter would object to. A pair may count under several, unless it has an empty side. */
  problems: Partial<Record<Reason, Finding>>;
  limits: Filter;
  /** For each held-out set, its pairs whose source, target, or both together are in the corpus. */
  overlap: Record<string, { pairs: number } & Record<'source' | 'target' | 'both', Finding>>;
}

function note(finding: Finding, pair: number): Finding {
  if (finding.count++ < EXAMPLES) finding.first.push(pair);
  return finding;
}

/** Finds which sentences of small sets are in a large one that streams by, on either side of it. */
class Overlap {
  private readonly sentences = new TextTable();
  private readonly seen = new Set<number | string>();

  constructor(private readonly sets: [name: string, records: ParallelRecord[]][]) {
    for (const { source, target } of sets.flatMap(([, records]) => records)) {
      for (const text of [source, target]) if (text.trim()) this.sentences.add(looseText(text));
    }
  }

  look(record: ParallelRecord): void {
    if (this.sentences.size === 0) return;
    const { source, target, both } = this.keysOf(record);
    for (const key of [source, target, both]) if (key !== -1) this.seen.add(key);
  }

  report(): CheckReport['overlap'] {
    const reports = this.sets.map(([name, records]) => {
      const [source, target, both] = [0, 1, 2].map((): Finding => ({ count: 0, first: [] }));
      const findings = { source, target, both };
      records.forEach((record, index) => {
        const keys = this.keysOf(record);
        for (const kind of ['source', 'target', 'both'] as const)
          if (this.seen.has(keys[kind])) note(findings[kind], index + 1);
      });
      return [name, { pairs: records.length, ...findings }] as const;
    });
    return Object.fromEntries(reports);
  }

  private keysOf(record: ParallelRecord) {
    const source = this.sentences.find(looseText(record.source));
    const target = this.sentences.find(looseText(record.target));
    const both = source < 0 || target < 0 ? -1 : `${Math.min(source, target)} ${Math.max(source, target)}`;
    return { source, target, both };
  }
}

/** Describes a corpus after its own filter and sample, and its overlap with sets such as `{ dev, test }`. */
export async function checkCorpus(given: Corpus, heldOut: Record<string, Corpus> = {}): Promise<CheckReport> {
  const corpus = parseCorpus(given);
  if (corpus.weight !== undefined)
    throw new HonyakuError('option', `${labelOf(corpus)}: checking takes no "weight"; leave it out.`);
  const sets: [string, ParallelRecord[]][] = [];
  for (const [name, set] of Object.entries(heldOut)) sets.push([name, await readCorpus(set, corpus.languages)]);
  const overlap = new Overlap(sets);
  const standard = { ...corpus, filter: { standard: true } };
  const rules = rulesOf(standard);
  const [source, target, ratio] = [new Histogram(1), new Histogram(1), new Histogram(100)];
  const documents = new TextTable();
  const problems: CheckReport['problems'] = {};
  let pairs = 0;
  let lastDocument: string | undefined;
  for await (const records of (await openOnce(corpus))()) {
    for (const record of records) {
      pairs++;
      if (record.document && record.document !== lastDocument)
        documents.add(wholeDocument((lastDocument = record.document)));
      const pair = measure(record);
      for (const rule of rules) {
        const reason = rule(pair);
        if (reason) problems[reason] = note(problems[reason] ?? { count: 0, first: [] }, pairs);
        if (reason === 'empty') break;
      }
      if (!pair.source || !pair.target) continue;
      source.add(pair.sourceLength);
      target.add(pair.targetLength);
      ratio.add(pair.targetLength / pair.sourceLength);
      overlap.look(pair);
    }
  }
  const lengths = { source: source.spread(), target: target.spread(), ratio: ratio.spread() };
  return { pairs, documents: documents.size, lengths, problems, limits: limitsOf(standard), overlap: overlap.report() };
}
