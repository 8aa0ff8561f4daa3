import { HonyakuError } from '@honyaku/common';
import type { ParallelRecord } from '../types.js';
import type { Layout } from './columns.js';
import { malformed, oneLine, type Groups, type OneFile } from './record.js';
import { filledWidth, findTable, HEAD_ROWS, type Row, type Table } from './table-head.js';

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
    // Files that were joined repeat their header.
    if (hasHeader && cells[source] === first.cells[source] && cells[target] === first.cells[target]) continue;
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
