import { boxTable, escapeLatex, latexTable } from '@honyaku/bleu/cli';
import { csvRow } from '@honyaku/corpus';
import type { ExperimentFlags } from '../../cli/experiment.js';
import type { Results, RowResults, TestResults } from './results.js';
import { costsOf, labelOf, tablesOf, unknownWordsOf, type Table } from './table.js';

const blocks = (parts: string[]) => `${parts.join('\n\n')}\n`;
const asLines = (cells: string[][]) => cells.map((row) => row.map((cell) => [cell]));

/** A terminal is narrow, so the costs go below the scores. */
function textTable({ caption, cells, costsFrom, notes }: Table): string {
  const parts = [cells.map((row) => row.slice(0, costsFrom)), cells.map((row) => [row[0], ...row.slice(costsFrom)])];
  const boxes = parts.filter(([header]) => header.length > 1).map((part) => boxTable(asLines(part)));
  return [caption, ...boxes, ...notes].join('\n');
}

export function escapeMarkdown(text: string): string {
  // The second pattern is what would start a list or a rule.
  return text
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/[\\`*_[\]<>|&~#$]/g, '\\$&')
    .replace(/^(\d*)([.)](?= |$)|[-+](?![\d.]))/, '$1\\$2');
}

function markdownTable({ cells: [header, ...rows] }: Table): string {
  const escaped = (cells: string[]) => cells.map(escapeMarkdown);
  const rule = header.map((_, column) => (column === 0 ? '---' : '---:'));
  return [escaped(header), rule, ...rows.map(escaped)].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** `level` is that of the title's heading. */
export function markdown(results: Results, level = 1): string {
  const heading = (depth: number, text: string) => `${'#'.repeat(level + depth)} ${escapeMarkdown(text)}`;
  const sections = tablesOf(results).flatMap((table) => [
    heading(1, table.caption),
    markdownTable(table),
    table.notes.map((note) => `- ${escapeMarkdown(note)}`).join('\n'),
  ]);
  return blocks([heading(0, results.title), ...[results.description ?? []].flat().map(escapeMarkdown), ...sections]);
}

/** Needs the booktabs and graphicx packages. */
function latexFloat(table: Table, title: string): string {
  const caption = escapeLatex([`${title}: ${table.caption}.`, ...table.notes].join(' '));
  const width = '\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi';
  const fitted = `\\resizebox{${width}}{!}{%\n${latexTable(asLines(table.cells))}}`;
  return ['\\begin{table*}', '\\centering', fitted, `\\caption{${caption}}`, '\\end{table*}'].join('\n');
}

/** A spreadsheet gets each figure in a cell of its own, unrounded. */
function csvRecord(test: TestResults, row: RowResults, unknownWords?: number): [string, string | number | undefined][] {
  const scores = Object.entries(row.scores).flatMap(([metric, { mean, deviation, change }]) => {
    const [low, high] = change?.interval ?? [];
    const figures = { mean, deviation, change: change?.difference, changeLow: low, changeHigh: high, p: change?.p };
    return Object.entries(figures).map(([name, figure]): [string, number | undefined] => [`${metric} ${name}`, figure]);
  });
  const testedOver = Object.values(row.scores)[0].change?.over;
  const about = { test: test.name, system: labelOf(row), runs: row.runs.length, against: row.against, testedOver };
  return [
    ...Object.entries(about),
    ...scores,
    ...Object.entries({ ...(unknownWords !== undefined && { unknownWords }), ...costsOf(row) }),
  ];
}

function csv({ tests }: Results): string {
  const records = tests.flatMap((test) => test.rows.map((row) => csvRecord(test, row, unknownWordsOf(row, tests))));
  const rows = records.map((record) => record.map(([, value]) => value));
  return [records[0].map(([name]) => name), ...rows].map((cells) => `${csvRow(cells)}\n`).join('');
}

export const formats: Record<ExperimentFlags['format'], (results: Results) => string> = {
  text: (results) => blocks(tablesOf(results).map(textTable)),
  markdown,
  latex: (results) => blocks(tablesOf(results).map((table) => latexFloat(table, results.title))),
  csv,
  json: (results) => `${JSON.stringify(results, null, 2)}\n`,
};
