import { HonyakuError } from '@honyaku/common';
import { openWhole } from '../open.js';
import { languagesIn } from '../own-languages.js';
import { filesOf, labelOf } from '../paths.js';
import { parseCorpus, type Corpus, type Filter } from '../schema.js';
import { prepareFilter } from '../select/filter.js';
import { limitsOf, type Reason } from '../select/rules.js';
import type { ParallelRecord } from '../types.js';
import { checkOutputs, writeTogether } from './output-files.js';
import { Contents, outputFormat, recordWriter } from './record-writer.js';

export interface CleanOptions {
  /** One `.tsv`, `.csv` or `.jsonl` file; or a source file, a target file and perhaps one for document ids. */
  out: string[];
  /** One file for the dropped pairs, each with its `reason` and its number as `pair`. */
  dropped?: string;
  overwrite?: boolean;
}

export interface CleanReport {
  read: number;
  kept: number;
  /** Each pair counts under the first rule that it breaks. */
  dropped: Partial<Record<Reason, number>>;
  limits: Filter;
}

/** Writes the pairs that pass a corpus's filter, or the standard one if it has none. */
export async function cleanCorpus(given: Corpus, { out, dropped, overwrite }: CleanOptions): Promise<CleanReport> {
  const corpus = parseCorpus({ ...given, filter: given.filter ?? { standard: true } });
  const unused = (['sample', 'weight', 'seed'] as const).find((key) => corpus[key] !== undefined);
  if (unused) throw new HonyakuError('option', `${labelOf(corpus)}: cleaning takes no "${unused}"; leave it out.`);
  const outputs = dropped === undefined ? [out] : [out, [dropped]];
  const hasHeader = outputs.map(outputFormat).some((format) => format === 'tsv' || format === 'csv');
  const safeguards = { inputs: filesOf(corpus), overwrite };
  await checkOutputs(outputs.flat(), safeguards);

  const pass = await openWhole(corpus, hasHeader);
  const languages = corpus.languages ?? (await languagesIn(corpus));
  const filter = await prepareFilter(corpus);
  const contents = hasHeader ? await Contents.of(pass()) : new Contents();
  const report: CleanReport = { read: 0, kept: 0, dropped: {}, limits: limitsOf(corpus) };
  const rejects: ParallelRecord[] = [];
  function onDrop(record: ParallelRecord, reason: Reason, pair: number): void {
    report.dropped[reason] = (report.dropped[reason] ?? 0) + 1;
    rejects.push({ ...record, fields: { ...record.fields, reason, pair } });
  }
  await writeTogether(outputs.flat(), safeguards, async (append) => {
    const writeKept = await recordWriter(out, append, contents, languages);
    contents.fields.add('reason').add('pair');
    const writeDropped = dropped === undefined ? undefined : await recordWriter([dropped], append, contents, languages);
    for await (const records of filter(pass(), onDrop)) {
      report.kept += records.length;
      report.read += records.length + rejects.length;
      await writeKept(records);
      await writeDropped?.(rejects);
      rejects.length = 0;
    }
  });
  return report;
}
