/** One case of a benchmark: us and a peer, measured side by side. */
export interface Comparison {
  case: string;
  peer: string;
  /** Above 1 when we are faster. */
  ratio: number;
  /** Further columns, such as each side's time and memory. */
  [column: string]: string | number;
}

/**
 * A benchmark yields each case as it is measured. `filter` holds the words after its name on the command line, and
 * `folder` is its own until it ends.
 */
export type Benchmark = (filter: string[], folder: string) => AsyncIterable<Comparison>;

export const isChosen = (name: string, filter: string[]) => filter.every((word) => name.includes(word));

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** A Markdown table, ready for the docs. */
export function formatTable(rows: Comparison[]): string {
  const columns = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const cell = (value: string | number = '') =>
    typeof value === 'string' ? value : value.toLocaleString('en', { maximumSignificantDigits: 3 });
  const body = rows.map((row) => columns.map((column) => cell(row[column])));
  const widths = columns.map((column, i) => Math.max(column.length, ...body.map((cells) => cells[i].length)));
  const line = (cells: string[]) => `| ${cells.map((text, i) => text.padEnd(widths[i])).join(' | ')} |`;
  return [columns, widths.map((width) => '-'.repeat(width)), ...body].map(line).join('\n');
}
