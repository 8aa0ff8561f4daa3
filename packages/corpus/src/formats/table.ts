import { HonyakuError } from '@honyaku/common';
import { streamLines } from '@honyaku/common/lines';
import type { ParallelRecord } from '../types.js';
import { areHeadings, askForColumns, layoutOf, type Layout } from './columns.js';
import { malformed, oneLine, type Groups, type OneFile } from './record.js';

export interface Row {
  line: number;
  cells: string[];
}

/** The header is sought among this many rows, since a title or notes may stand above it. */
export const HEAD_ROWS = 20;

interface Table {
  layout: Layout;
  /** The first row of the table proper, which sets its width. */
  first: Row;
  hasHeader: boolean;
}

const filledWidth = (cells: string[]) => cells.findLastIndex((cell) => cell.trim() !== '') + 1;

/** The layout that a row gives, if it is a header. */
export function layoutOfHeader({ cells }: Row, corpus: OneFile): Layout | undefined {
  const layout = layoutOf(cells, corpus);
  if (!layout) return undefined;
  const isNamed = Object.values(corpus.columns ?? {}).some((column) => typeof column === 'string');
  return isNamed || areHeadings(cells[layout.source] ?? '', cells[layout.target] ?? '') ? layout : undefined;
}

function findTable(head: Row[], corpus: OneFile): Table {
  const { file, header, columns } = corpus;
  for (const [index, first] of header === false ? [] : head.entries()) {
    const layout = layoutOfHeader(first, corpus);
    // Rows as full as this one are no title, so two words such as "en" and "ja" below them are data.
    const isBelowData =
      index > 2 && head.slice(0, index).every(({ cells }) => filledWidth(cells) >= first.cells.length);
    if (layout && !isBelowData) return { layout, first, hasHeader: true };
  }
  const first = head.find(({ cells }) => filledWidth(cells) > 1) ?? head[0];
  const { cells, line } = first;
  if (cells.length === 1) {
    throw malformed(file, line, 'it has one column; give the "separator", or two files if this is one side');
  }
  if (
    cells.every((cell) => /^".*"$/.test(cell)) &&
    layoutOfHeader({ line, cells: cells.map((cell) => cell.slice(1, -1)) }, corpus)
  ) {
    throw malformed(file, line, 'its cells are quoted as in CSV; set "format" to csv');
  }
  // Headings of other languages than those asked for must not pass for a pair.
  const isPair =
    head.every((row) => filledWidth(row.cells) <= 2) && (header === false || !areHeadings(cells[0], cells[1]));
  const sides = isPair ? { source: 1, target: 2 } : undefined;
  const layout = layoutOf(header ? cells : [], { columns: { ...sides, ...columns } });
  if (!layout) throw malformed(file, line, askForColumns(cells, corpus));
  return { layout, first: header ? first : head[0], hasHeader: header === true };
}

/** An empty cell is no document id and no field. */
function recordOf(cells: string[], { source, target, document, fields }: Layout): ParallelRecord {
  const record: ParallelRecord = { source: oneLine(cells[source]), target: oneLine(cells[target]) };
  const id = document === undefined ? '' : cells[document].trim();
  if (id) record.document = id;
  for (const [name, place] of fields) {
    const value = cells[place]?.trim();
    if (value) (record.fields ??= {})[name] = value;
  }
  return record;
}

function recordsOf(rows: Row[], { layout, first, hasHeader }: Table, file: string): ParallelRecord[] {
  const { source, target, document = 0, fields } = layout;
  const needed = Math.max(source, target, document, ...(hasHeader ? [] : fields.map(([, place]) => place))) + 1;
  const width = first.cells.length;
  const records = [];
  for (const { line, cells } of rows) {
    if (line < first.line + Number(hasHeader)) continue;
    if (cells.length < needed) {
      throw malformed(file, line, `it has no column ${needed}; mend the row, or check "columns" and "separator"`);
    }
    if (cells.length > width && filledWidth(cells) > width) {
      const cure = 'take the separator out of its text';
      throw malformed(file, line, `it has ${cells.length} columns where line ${first.line} has ${width}; ${cure}`);
    }
    records.push(recordOf(cells, layout));
  }
  return records;
}

/** Turns rows into records, leaving out empty rows, the header and whatever stands above it. */
export async function* readTable(groups: AsyncIterable<Row[]>, corpus: OneFile): Groups {
  let head: Row[] = [];
  let table: Table | undefined;
  for await (const group of groups) {
    let rows = group.filter(({ cells }) => filledWidth(cells) > 0);
    if (!table) {
      rows = head = head.concat(rows);
      if (head.length < HEAD_ROWS) continue;
      table = findTable(head.slice(0, HEAD_ROWS), corpus);
    }
    yield recordsOf(rows, table, corpus.file);
  }
  if (head.length === 0) throw new HonyakuError('input', `${corpus.file} is empty; put one pair on each line.`);
  if (!table) yield recordsOf(head, findTable(head, corpus), corpus.file);
}

/** Rows with no quoting: a quotation mark is text. */
export async function* separatedRows({ file, encoding, separator = '\t' }: OneFile): AsyncGenerator<Row[]> {
  let line = 0;
  for await (const lines of streamLines(file, encoding)) {
    yield lines.map((text) => ({ line: ++line, cells: text.split(separator) }));
  }
}
