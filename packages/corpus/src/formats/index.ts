import { HonyakuError } from '@honyaku/common';
import { parallelGroups } from '../parallel.js';
import { labelOf } from '../paths.js';
import type { CorpusLocation } from '../schema.js';
import type { Groups, OneFile } from './record.js';
import { readTable, separatedRows } from './table.js';

type Format = NonNullable<CorpusLocation['format']>;
const FORMAT_OPTIONS = ['format', 'columns', 'separator', 'header', 'reference'] as const;

interface Reader {
  endings: RegExp;
  options: (typeof FORMAT_OPTIONS)[number][];
  read: (corpus: OneFile) => Groups;
}

const tableOptions: Reader['options'] = ['columns', 'separator', 'header'];
const readers: Partial<Record<Format, Reader>> = {
  tsv: { endings: /\.(tsv|tab)$/, options: tableOptions, read: (corpus) => readTable(separatedRows(corpus), corpus) },
};

/** The format that a file's name shows, if it shows one. */
export function formatOfName(file: string): Format | undefined {
  const name = file.toLowerCase().replace(/\.gz$/, '');
  return Object.entries(readers).find(([, { endings }]) => endings.test(name))?.[0] as Format | undefined;
}

/** All the records of a corpus's files, as they stand there. */
export async function* readLocation(corpus: CorpusLocation): Groups {
  const { file, encoding = 'utf-8' } = corpus;
  const format = file === undefined ? undefined : (corpus.format ?? formatOfName(file) ?? 'tsv');
  const usable = format ? ['format', ...readers[format]!.options] : [];
  const unusable = FORMAT_OPTIONS.find((option) => corpus[option] !== undefined && !usable.includes(option));
  if (unusable) {
    const kind = format?.toUpperCase() ?? 'parallel files';
    throw new HonyakuError('option', `${labelOf(corpus)}: "${unusable}" does not apply to ${kind}; leave it out.`);
  }
  const groups = format
    ? readers[format]!.read({ ...corpus, file: file!, encoding })
    : parallelGroups({ ...corpus, source: corpus.source!, target: corpus.target! });
  let isEmpty = true;
  for await (const records of groups) {
    isEmpty &&= records.length === 0;
    yield records;
  }
  if (isEmpty) {
    const wanted = corpus.languages
      ? `${corpus.languages} pairs; check the file and the languages`
      : 'pairs; check the file';
    throw new HonyakuError('input', `${labelOf(corpus)} holds no ${wanted}.`);
  }
}
