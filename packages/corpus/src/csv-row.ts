/** What a spreadsheet would run as a formula. Apostrophes before it count too, so that the guard can be undone. */
const FORMULA = /^'*\s*[=+\-@＝＋－＠]/;

function csvCell(cell: string | number | undefined): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  const text = FORMULA.test(cell) ? `'${cell}` : cell;
  // Where the separator is a semicolon or a tab, an unquoted one would start a cell that nothing guards.
  return /[",;\t\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/**
 * One row of CSV, with no line end. An apostrophe goes before text that a spreadsheet would run as a formula. Numbers
 * are written as they are, so pass a negative one as a number.
 */
export const csvRow = (cells: readonly (string | number | undefined)[]): string => cells.map(csvCell).join(',');

/** Takes off the apostrophe that `csvRow` puts before a formula. */
export const unguard = (cell: string) => (cell[0] === "'" && FORMULA.test(cell) ? cell.slice(1) : cell);
