import { appendFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { csvRow, type Corpus, type ParallelRecord } from '@honyaku/corpus';
import { writeParallel } from './corpora.js';

/** Exactly `size` pairs, as copies of the records. Each copy's text is numbered, so that it repeats no other. */
export function* copies(records: ParallelRecord[], size: number): Generator<ParallelRecord[]> {
  for (let copy = 0; copy * records.length < size; copy++) {
    yield records
      .slice(0, size - copy * records.length)
      .map(({ source, target, document }) => ({
        source: `${source.trim()} ${copy}`.trim(),
        target: `${target.trim()} ${copy}`.trim(),
        document: `${document}-${copy}`,
      }));
  }
}

function documentsOf(records: ParallelRecord[]): ParallelRecord[][] {
  const documents: ParallelRecord[][] = [];
  records.forEach((record, index) => {
    if (record.document === records[index - 1]?.document) documents.at(-1)!.push(record);
    else documents.push([record]);
  });
  return documents;
}

const escaped = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
const each = (write: (record: ParallelRecord, index: number) => string) => (records: ParallelRecord[]) =>
  records.map((record, index) => `${write(record, index)}\n`).join('');
const sides = ({ source, target }: ParallelRecord) =>
  `<source>${escaped(source)}</source><target>${escaped(target)}</target>`;
const segments = (side: 'source' | 'target') => each((record, id) => `<seg id="${id}">${escaped(record[side])}</seg>`);

interface Layout {
  ending: string;
  /** What comes before and after the documents. */
  frame?: [string, string];
  document: (records: ParallelRecord[], id: string) => string;
  encoding?: 'utf-16le';
}

const tsv: Layout = {
  ending: 'tsv',
  frame: ['document\tja\ten\n', ''],
  document: each(({ document, source, target }) => [document, source, target].join('\t')),
};

const layouts: Record<string, Layout> = {
  TSV: tsv,
  'TSV, gzip': { ...tsv, ending: 'tsv.gz' },
  'TSV, UTF-16': { ...tsv, encoding: 'utf-16le' },
  CSV: {
    ending: 'csv',
    frame: ['document,ja,en\n', ''],
    document: each(({ document, source, target }) => csvRow([document, source, target])),
  },
  'JSON lines': { ending: 'jsonl', document: each((record) => JSON.stringify(record)) },
  'BSD JSON': {
    ending: 'json',
    frame: ['[\n', '{ "conversation": [] }]'],
    document(records, id) {
      const conversation = records.map(({ source, target }, no) => ({ no, ja_sentence: source, en_sentence: target }));
      return `${JSON.stringify({ id, conversation }, null, 4)},\n`;
    },
  },
  TMX: {
    ending: 'tmx',
    frame: ['<tmx version="1.4"><header srclang="ja-JP"/><body>\n', '</body></tmx>'],
    document: each(
      ({ source, target }) =>
        `<tu><tuv xml:lang="ja-JP"><seg>${escaped(source)}</seg></tuv><tuv xml:lang="en-US"><seg>${escaped(target)}</seg></tuv></tu>`,
    ),
  },
  'XLIFF 1.2': {
    ending: 'xlf',
    frame: ['<xliff version="1.2">\n', '</xliff>'],
    document: (records, id) =>
      `<file original="${id}" source-language="ja" target-language="en"><body>
${each((record, index) => `<trans-unit id="${index}">${sides(record)}</trans-unit>`)(records)}</body></file>\n`,
  },
  'XLIFF 2': {
    ending: 'xlf',
    frame: ['<xliff version="2.0" srcLang="ja" trgLang="en">\n', '</xliff>'],
    document: (records, id) =>
      `<file id="${id}">${each((record, index) => `<unit id="${index}"><segment>${sides(record)}</segment></unit>`)(records)}</file>\n`,
  },
  'WMT XML': {
    ending: 'xml',
    frame: ['<dataset>\n', '</dataset>'],
    document: (records, id) =>
      `<doc id="${id}"><src lang="ja"><p>${segments('source')(records)}</p></src>
<ref lang="en" translator="A"><p>${segments('target')(records)}</p></ref></doc>\n`,
  },
};

export const formats = ['parallel files', ...Object.keys(layouts)];

/** Writes groups of records in one of the `formats`, to paths that start with `prefix` and do not exist yet. */
export function writeSample(format: string, prefix: string, groups: Iterable<ParallelRecord[]>): Corpus {
  if (!(format in layouts)) {
    for (const records of groups) writeParallel(prefix, records, 'a');
    return writeParallel(prefix, [], 'a');
  }
  const { ending, frame = ['', ''], document, encoding } = layouts[format];
  const file = `${prefix}.${ending}`;
  const append = (text: string) =>
    appendFileSync(file, file.endsWith('.gz') ? gzipSync(text, { level: 1 }) : Buffer.from(text, encoding));
  append(frame[0]);
  for (const records of groups)
    append(
      documentsOf(records)
        .map((part) => document(part, part[0].document!))
        .join(''),
    );
  append(frame[1]);
  return { file, encoding };
}
