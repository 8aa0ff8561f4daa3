import type { Filter, Reason } from '@honyaku/corpus';

export const count = (number: number) => number.toLocaleString('en');
export const pairs = (number: number) => `${count(number)} ${number === 1 ? 'pair' : 'pairs'}`;
export const percent = (part: number, whole: number) => `${((100 * part) / whole).toFixed(1)}%`;

/** What each reason means under these limits, in the order that the rules apply. */
export function meanings({ minLength, maxLength, maxRatio, minScript }: Filter): [Reason, string][] {
  const all: Record<Reason, string> = {
    empty: 'a side has no text',
    field: 'a field is not as the filter asks',
    short: `a side has fewer than ${minLength} characters`,
    long: `a side has more than ${maxLength} characters`,
    ratio: `one side is over ${maxRatio} times as long as the other`,
    identical: 'the sides are the same',
    swapped: "each side is in the other's script",
    script: `under ${Math.round(100 * Number(minScript))}% of a side's letters are in its language's script`,
    overlap: 'a side is also in a dev or test set',
    duplicate: 'the same pair came earlier',
  };
  return Object.entries(all) as [Reason, string][];
}

/** Lines up rows, indented. The first `numeric` columns after the first are set to the right. */
export function aligned(rows: string[][], numeric: number): string[] {
  const width = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const pad = (cell: string, column: number) =>
    column > 0 && column <= numeric ? cell.padStart(width(column)) : cell.padEnd(width(column));
  return rows.map((row) => `  ${row.map(pad).join('  ')}`.trimEnd());
}

export const NO_SCRIPT_CHECK = 'Scripts were not checked; that needs --languages, as in ja-en.';
