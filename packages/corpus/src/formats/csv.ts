import { countLineFeeds, streamLines } from '@honyaku/common/lines';
import { parse, type CsvError } from 'csv-parse';
import { unguard } from '../csv-row.js';
import { malformed, MAX_RECORD, type OneFile } from './record.js';
import { HEAD_ROWS, layoutOfHeader, type Row } from './table-head.js';

const SEPARATORS = [',', ';', '\t', '|'];
/** Excel's way to name the separator on the first line. */
const DECLARATION = /^sep=(.)$/i;

/** Spreadsheets save with the separator of their locale. The right one shows a header, or the most rows of one width. */
function findSeparator(lines: string[], corpus: OneFile): string {
  const head = lines.filter((line) => line.trim()).slice(0, HEAD_ROWS);
  const withoutQuoted = head
    .join('\n')
    .replace(/"[^"]*"/g, 'text')
    .split('\n');
  const scores = SEPARATORS.map((separator) => {
    const rows = head.map((line) => ({ line: 0, cells: line.replaceAll('"', '').split(separator) }));
    if (rows.some((row) => layoutOfHeader(row, corpus))) return Infinity;
    const widths = withoutQuoted.map((line) => line.split(separator).length).filter((width) => width > 1);
    return Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length));
  });
  const best = SEPARATORS.filter((_, index) => scores[index] === Math.max(...scores));
  if (best.length === 1 || Math.max(...scores) === 0) return best[0];
  const choices = best.map((separator) => JSON.stringify(separator)).join(' or ');
  throw malformed(corpus.file, 1, `its columns may be parted by ${choices}; give the "separator"`);
}

function problemOf({ code }: CsvError): string {
  if (code === 'CSV_QUOTE_NOT_CLOSED' || code === 'CSV_MAX_RECORD_SIZE') return 'a quote is never closed; close it';
  return 'a quote stands inside a cell; quote the whole cell and double its quotes, or set "format" to tsv if no cell is quoted';
}

/** A parser that is given text, or nothing at the end, and gives the rows which that completes. */
function rowParser(file: string, delimiter: string): (text?: string) => Promise<Row[]> {
  const rows: Row[] = [];
  let line = 1;
  const parser = parse({
    delimiter,
    record_delimiter: '\n',
    relax_column_count: true,
    trim: true,
    max_record_size: MAX_RECORD,
    on_record(cells: string[]) {
      rows.push({ line, cells: cells.map(unguard) });
      line += cells.reduce((lines, cell) => lines + countLineFeeds(cell), 1);
      return null;
    },
  });
  // The callback below hears of it.
  parser.on('error', () => {});
  return (text) =>
    new Promise((resolve, reject) => {
      const done = (error?: Error | null) =>
        error ? reject(malformed(file, line, problemOf(error as CsvError))) : resolve(rows.splice(0));
      if (text === undefined) parser.end(done);
      else parser.write(text, done);
    });
}

/** Rows quoted as RFC 4180 has it. */
export async function* csvRows(corpus: OneFile): AsyncGenerator<Row[]> {
  let rowsOf: ReturnType<typeof rowParser> | undefined;
  for await (const lines of streamLines(corpus.file, corpus.encoding)) {
    if (!rowsOf) {
      const declared = DECLARATION.exec(lines[0])?.[1];
      if (declared) lines[0] = '';
      rowsOf = rowParser(corpus.file, corpus.separator ?? declared ?? findSeparator(lines, corpus));
    }
    yield await rowsOf(`${lines.join('\n')}\n`);
  }
  if (rowsOf) yield await rowsOf();
}
