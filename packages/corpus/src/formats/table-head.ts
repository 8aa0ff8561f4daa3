import { areHeadings, askForColumns, layoutOf, type Layout } from './columns.js';
import { malformed, type OneFile } from './record.js';

export interface Row {
  line: number;
  cells: string[];
}

/** The header is sought among this many rows, since a title or notes may stand above it. */
export const HEAD_ROWS = 20;

export interface Table {
  layout: Layout;
  /** The first row of the table proper, which sets its width. */
  first: Row;
  hasHeader: boolean;
}

export const filledWidth = (cells: string[]) => cells.findLastIndex((cell) => cell.trim() !== '') + 1;

/** The layout that a row gives, if it is a header. */
export function layoutOfHeader({ cells }: Row, corpus: OneFile): Layout | undefined {
  const layout = layoutOf(cells, corpus);
  if (!layout) return undefined;
  const isNamed = Object.values(corpus.columns ?? {}).some((column) => typeof column === 'string');
  return isNamed || areHeadings(cells[layout.source] ?? '', cells[layout.target] ?? '') ? layout : undefined;
}

/** Works out the columns from the first rows that are not empty. */
export function findTable(head: Row[], corpus: OneFile): Table {
  const { file, header, columns } = corpus;
  for (const [index, first] of header === false ? [] : head.entries()) {
    const layout = layoutOfHeader(first, corpus);
    // Rows as full as this one are no title, so two words such as "en" and "ja" below them are data.
    const isBelowData =
      index > 0 && head.slice(0, index).every(({ cells }) => filledWidth(cells) >= first.cells.length);
    if (!layout || (isBelowData && index > 2)) continue;
    // Some tables name their languages on every row.
    const next = head[index + 1]?.cells ?? [];
    if ([layout.source, layout.target].every((place) => next[place] === first.cells[place])) break;
    // An empty row sets a title apart.
    if (isBelowData && header === undefined && head[index - 1].line + 1 === first.line) {
      throw malformed(file, first.line, 'it may be a header below a title, or a pair; set "header" to true or false');
    }
    return { layout, first, hasHeader: true };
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
