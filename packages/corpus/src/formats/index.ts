import { HonyakuError } from '@honyaku/common';
import { parallelGroups } from '../parallel.js';
import { labelOf } from '../paths.js';
import type { CorpusLocation } from '../schema.js';
import { csvRows } from './csv.js';
import { jsonLines, jsonObjects } from './json-objects.js';
import { readJson } from './json.js';
import type { Groups, OneFile, Reading } from './record.js';
import { readTable } from './table.js';
import { tsvRows } from './tsv.js';
import { readXml } from './xml.js';

type Format = NonNullable<CorpusLocation['format']>;
const FORMAT_OPTIONS = ['format', 'columns', 'separator', 'header', 'reference'] as const;

interface Reader {
  endings: RegExp;
  options: (typeof FORMAT_OPTIONS)[number][];
  read: (corpus: OneFile) => Groups;
}

const tableOptions: Reader['options'] = ['columns', 'separator', 'header'];
const readers: Record<Format, Reader> = {
  tsv: { endings: /\.(tsv|tab)$/, options: tableOptions, read: (corpus) => readTable(tsvRows(corpus), corpus) },
  csv: { endings: /\.csv$/, options: tableOptions, read: (corpus) => readTable(csvRows(corpus), corpus) },
  jsonl: { endings: /\.(jsonl|ndjson)$/, options: ['columns'], read: (corpus) => readJson(jsonLines(corpus), corpus) },
  json: { endings: /\.json$/, options: ['columns'], read: (corpus) => readJson(jsonObjects(corpus), corpus) },
  xml: { endings: /\.(xml|tmx|xlf|\w*xliff)$/, options: ['reference'], read: readXml },
};

/** The format that a file's name shows, if it shows one. */
export function formatOfName(file: string): Format | undefined {
  const name = file.toLowerCase().replace(/\.gz$/, '');
  return Object.entries(readers).find(([, { endings }]) => endings.test(name))?.[0] as Format | undefined;
}

/** How a corpus is read. Undefined for parallel files. */
export const formatOf = ({ file, format }: CorpusLocation): Format | undefined =>
  file === undefined ? undefined : (format ?? formatOfName(file) ?? 'tsv');

/** All the records of a corpus's files, as they stand there. */
export async function* readLocation(corpus: Reading): Groups {
  const { file, encoding = 'utf-8' } = corpus;
  const format = formatOf(corpus);
  const usable = format ? ['format', ...readers[format].options] : [];
  const unusable = FORMAT_OPTIONS.find((option) => corpus[option] !== undefined && !usable.includes(option));
  if (unusable) {
    const kind = format?.toUpperCase() ?? 'parallel files';
    throw new HonyakuError('option', `${labelOf(corpus)}: "${unusable}" does not apply to ${kind}; leave it out.`);
  }
  const groups = format
    ? readers[format].read({ ...corpus, file: file!, encoding })
    : parallelGroups({ ...corpus, source: corpus.source!, target: corpus.target! });
  let isEmpty = true;
  for await (const records of groups) {
    isEmpty &&= records.length === 0;
    yield records;
  }
  if (isEmpty) {
    const wanted = corpus.reference ? `pairs with the reference "${corpus.reference}"` : 'pairs';
    throw new HonyakuError('input', `${labelOf(corpus)} holds no ${wanted}; check that it has text on both sides.`);
  }
}
