import { HonyakuError } from '@honyaku/common';
import { csvRow } from '../csv-row.js';
import { formatOfName } from '../formats/index.js';
import type { Groups } from '../formats/record.js';
import { splitLanguages } from '../languages.js';
import type { ParallelRecord } from '../types.js';
import type { Append } from './output-files.js';

/** What the records hold besides their sides. A table's header must say so before the first row. */
export class Contents {
  hasDocuments = false;
  readonly fields = new Set<string>();

  note({ document, fields }: ParallelRecord): void {
    this.hasDocuments ||= document !== undefined;
    for (const name in fields) this.fields.add(name);
  }

  static async of(groups: Groups): Promise<Contents> {
    const contents = new Contents();
    for await (const records of groups) records.forEach((record) => contents.note(record));
    return contents;
  }
}

export type OutputFormat = 'parallel' | 'tsv' | 'csv' | 'jsonl';

/** One file of pairs, by its ending; or a source file, a target file and perhaps one of document ids. */
export function outputFormat(paths: string[]): OutputFormat {
  if (paths.length === 2 || paths.length === 3) return 'parallel';
  const format = paths.length === 1 ? formatOfName(paths[0]) : undefined;
  if (format === 'tsv' || format === 'csv' || format === 'jsonl') return format;
  const cure = 'name one .tsv, .csv or .jsonl file, or a source file, a target file and perhaps one for document ids';
  throw new HonyakuError('option', `Cannot write pairs to ${paths.join(', ') || 'no file'}; ${cure}.`);
}

export function sideNames(languages?: string): string[] {
  const codes = splitLanguages(languages);
  return codes && codes[0] !== codes[1] ? codes : ['source', 'target'];
}

const asCell = (value: unknown) =>
  typeof value === 'string' || typeof value === 'number' ? value : (JSON.stringify(value) ?? '');
const tsvRow = (cells: (string | number)[]) => cells.map((cell) => String(cell).replace(/[\t\r\n]/g, ' ')).join('\t');

/** Gives a function that adds records to the files, after writing any header. */
export async function recordWriter(paths: string[], append: Append, contents: Contents, languages?: string) {
  const format = outputFormat(paths);
  // Named by their languages, the sides can be read back in either direction.
  const sides = sideNames(languages);
  let lineMakers: ((record: ParallelRecord) => string)[];
  if (format === 'parallel') {
    lineMakers = [
      ({ source }) => source,
      ({ target }) => target,
      ({ document = '' }) => document.replaceAll('\n', ' '),
    ];
  } else if (format === 'jsonl') {
    lineMakers = [
      ({ source, target, document, fields }) =>
        JSON.stringify({ [sides[0]]: source, [sides[1]]: target, document, fields }),
    ];
  } else {
    const row = format === 'csv' ? csvRow : tsvRow;
    const [ids, names] = [contents.hasDocuments ? ['document'] : [], [...contents.fields]];
    const taken = [...sides, ...ids];
    const headings = [...taken, ...names.map((name) => (taken.includes(name) ? `field ${name}` : name))];
    // Without the byte order mark, Excel reads Japanese in the system's old encoding.
    await append(paths[0], `${format === 'csv' ? '\uFEFF' : ''}${row(headings)}\n`);
    lineMakers = [
      ({ source, target, document = '', fields }) =>
        row([source, target, ...ids.map(() => document), ...names.map((name) => asCell(fields?.[name]))]),
    ];
  }
  return async (records: ParallelRecord[]): Promise<void> => {
    if (records.length === 0) return;
    for (const [index, path] of paths.entries()) await append(path, `${records.map(lineMakers[index]).join('\n')}\n`);
  };
}
