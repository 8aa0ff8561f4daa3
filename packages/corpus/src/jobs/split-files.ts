import { join } from 'node:path';
import { formatOf } from '../formats/index.js';
import type { Corpus } from '../schema.js';
import { sideNames, type OutputFormat } from './record-writer.js';

export interface SplitTarget {
  /** The folder for the parts. */
  out: string;
  /** The default is the corpus's own, or JSON lines for JSON and XML. */
  format?: OutputFormat;
}

/** The files of one part, such as `dev.tsv`, or `dev.ja`, `dev.en` and `dev.ids`. Those of a gzipped training part are gzipped. */
export function splitFiles(part: string, corpus: Corpus, target: SplitTarget, hasDocuments: boolean): string[] {
  const own = formatOf(corpus) ?? 'parallel';
  const format = target.format ?? (own === 'json' || own === 'xml' ? 'jsonl' : own);
  const parallel = [...sideNames(corpus.languages), ...(hasDocuments ? ['ids'] : [])];
  const gzip = part === 'train' && /\.gz$/i.test(corpus.file ?? corpus.source!) ? '.gz' : '';
  return (format === 'parallel' ? parallel : [format]).map((ending) => join(target.out, `${part}.${ending}${gzip}`));
}
