import { existsSync } from 'node:fs';
import { HonyakuError } from '@honyaku/common';
import type { Groups } from '../formats/record.js';
import { LinkedGroups } from '../linked-groups.js';
import { openOnce } from '../open.js';
import { languagesIn } from '../own-languages.js';
import { filesOf, labelOf } from '../paths.js';
import { parseCorpus, type Corpus } from '../schema.js';
import { keeping, wholeDocument } from '../select/gaps.js';
import { looseText } from '../select/loose-text.js';
import { TextTable } from '../select/text-table.js';
import { checkOutputs, writeTogether } from './output-files.js';
import { Contents, recordWriter } from './record-writer.js';
import { splitFiles, type SplitTarget } from './split-files.js';

/** A later part has the better claim to a sentence. */
const PARTS = ['train', 'dev', 'test'] as const;
const DROPPED = PARTS.length;

export interface SplitOptions extends SplitTarget {
  /** A number of pairs, a share below 1, or 0 for none. The default is a twentieth, and at most 2,000. */
  dev?: number;
  test?: number;
  seed?: number;
  /** Chooses documents freely, and drops the copies of their sentences from the other parts. */
  dropShared?: boolean;
  overwrite?: boolean;
}

export interface SplitReport {
  parts: { name: string; pairs: number; files: string[] }[];
  dropped: number;
}

/** Numbers each record's sides and document, so that copies get the same number. */
async function numberRecords(groups: Groups) {
  const contents = new Contents();
  const tables = [new TextTable(), new TextTable(), new TextTable()];
  const [sources, targets, documents] = tables.map((): number[] => []);
  const numberOf = (text: string, table: TextTable) => (text ? table.add(text) : -1);
  for await (const records of groups) {
    for (const record of records) {
      contents.note(record);
      sources.push(numberOf(looseText(record.source), tables[0]));
      targets.push(numberOf(looseText(record.target), tables[1]));
      documents.push(numberOf(wholeDocument(record.document ?? ''), tables[2]));
    }
  }
  return { contents, sentences: [sources, targets], documents };
}

/** For each record, its part's place in `PARTS`. */
function assignParts(groups: LinkedGroups, options: SplitOptions, hasDocuments: boolean, label: string): Uint8Array {
  const pairs = groups.leaders.length;
  const partOfLeader = new Uint8Array(pairs);
  let [free, left] = [groups.shuffled(options.seed ?? 1), pairs];
  for (const name of ['test', 'dev'] as const) {
    const size = options[name] ?? Math.min(2000, Math.ceil(pairs / 20));
    const wanted = size < 1 ? Math.ceil(size * pairs) : size;
    if (wanted >= left) {
      throw new HonyakuError(
        'option',
        `${label}: ${wanted} ${name} pairs would leave none of ${pairs} to train on; ask for fewer.`,
      );
    }
    const { chosen, total } = groups.fill(hasDocuments ? free : groups.smallFirst(free, wanted), wanted, left - 1);
    if (total < wanted / 2) {
      const cause = `only ${total} of ${wanted} ${name} pairs can be set apart with documents whole and no sentence shared`;
      const cure = options.dropShared
        ? 'ask for about as many as a document has'
        : 'change the size, or use "dropShared"';
      throw new HonyakuError('input', `${label}: ${cause}; ${cure}.`);
    }
    for (const leader of chosen) partOfLeader[leader] = PARTS.indexOf(name);
    [free, left] = [free.filter((leader) => partOfLeader[leader] === 0), left - total];
  }
  return partOfLeader.map((_, index) => partOfLeader[groups.leaders[index]]);
}

/** Drops each record that shares a side with one in a later part. */
function dropShared(parts: Uint8Array, sentences: number[][]): Uint8Array {
  const claims = sentences.map((numbers) => {
    const claim = new Uint8Array(parts.length);
    numbers.forEach((number, index) => number >= 0 && (claim[number] = Math.max(claim[number], parts[index])));
    return claim;
  });
  return parts.map((part, index) =>
    claims.some((claim, side) => claim[sentences[side][index]] > part) ? DROPPED : part,
  );
}

/** Parts a corpus into train, dev and test files. Documents stay whole, and no source or target is in two parts. */
export async function splitCorpus(given: Corpus, options: SplitOptions): Promise<SplitReport> {
  const corpus = parseCorpus(given);
  corpus.languages ??= await languagesIn(corpus);
  for (const size of [options.dev ?? 0, options.test ?? 0]) {
    if (size >= 0 && (size < 1 || Number.isInteger(size))) continue;
    throw new HonyakuError('option', `Cannot set ${size} pairs apart; give a whole number, or a share below 1.`);
  }
  const names = PARTS.filter((name) => name === 'train' || options[name] !== 0);
  const filesFor = (hasDocuments: boolean) => names.map((name) => splitFiles(name, corpus, options, hasDocuments));
  const safeguards = { inputs: filesOf(corpus), overwrite: options.overwrite };
  await checkOutputs(filesFor(false).flat(), safeguards);

  // Its pairs would now be in the other parts too.
  const stale = PARTS.filter((name) => !names.includes(name))
    .flatMap((name) => splitFiles(name, corpus, options, false))
    .find(existsSync);
  if (stale)
    throw new HonyakuError('file', `${stale} is not part of this split; move it away, or choose another folder.`);

  const pass = await openOnce(corpus, true);
  const { contents, sentences, documents } = await numberRecords(pass());
  const groups = new LinkedGroups(options.dropShared ? [documents] : [...sentences, documents]);
  const assigned = assignParts(groups, options, contents.hasDocuments, labelOf(corpus));
  const partOf = options.dropShared ? dropShared(assigned, sentences) : assigned;

  const parts = filesFor(contents.hasDocuments).map((files, index) => ({ name: names[index], pairs: 0, files }));
  await writeTogether(
    parts.flatMap(({ files }) => files),
    safeguards,
    async (append) => {
      const outlets = [];
      for (const part of parts) {
        const place = PARTS.indexOf(part.name);
        const keep = keeping((_, index) => partOf[index] === place);
        outlets.push({ part, keep, write: await recordWriter(part.files, append, contents, corpus.languages) });
      }
      for await (const records of pass()) {
        for (const { part, keep, write } of outlets) {
          const kept = keep(records);
          part.pairs += kept.length;
          await write(kept);
        }
      }
    },
  );
  return { parts, dropped: parts.reduce((left, { pairs }) => left - pairs, partOf.length) };
}
