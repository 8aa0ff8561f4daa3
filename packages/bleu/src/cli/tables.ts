/** A header row and then the others. A cell is its lines. The first column is set right, and the others centred. */
export type Table = string[][][];

/** A terminal gives these two columns each. */
const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6]/g;
const displayWidth = (text: string) => text.replace(WIDE, '  ').length;

function columnWidths(table: Table): number[] {
  return table[0].map(([title], column) =>
    Math.max(displayWidth(title) + 2, ...table.flatMap((row) => row[column].map(displayWidth))),
  );
}

/** Line `line` of each cell in a row, padded. */
function padCells(row: string[][], line: number, widths: number[]): string[] {
  return row.map((cell, column) => {
    const text = cell[line] ?? '';
    const spare = widths[column] - displayWidth(text);
    const left = column === 0 ? spare : spare >> 1;
    return ' '.repeat(left) + text + ' '.repeat(spare - left);
  });
}

export function boxTable(table: Table): string {
  const widths = columnWidths(table);
  const rule = ([left, line, joint, right]: string) =>
    left + widths.map((width) => line.repeat(width + 2)).join(joint) + right;
  const [header, ...rows] = table.map((row) => {
    const length = Math.max(...row.map((cell) => cell.length));
    return Array.from({ length }, (_, line) => `│ ${padCells(row, line, widths).join(' │ ')} │`).join('\n');
  });
  return [rule('╒═╤╕'), header, rule('╞═╪╡'), rows.join(`\n${rule('├─┼┤')}\n`), rule('╘═╧╛')].join('\n');
}

const LATEX: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  // At the start of a row, these two would be read as arguments of the \\ before them.
  '[': '{[}',
  '*': '{*}',
  '-': '-{}',
  μ: '$\\mu$',
  '±': '$\\pm$',
};

export function escapeLatex(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/[\\~^<>|[μ±&%$#_{}]|(?<=^ ?)\*|-(?=-)/g, (mark) => LATEX[mark] ?? `\\${mark}`);
}

/** Needs the booktabs package. */
export function latexTable(table: Table): string {
  const escaped = table.map((row) => row.map((cell) => [escapeLatex(cell.join(' '))]));
  const widths = columnWidths(escaped);
  const [header, ...rows] = escaped.map((row) => ` ${padCells(row, 0, widths).join(' & ')} \\\\`);
  const begin = `\\begin{tabular}{r${'c'.repeat(widths.length - 1)}}`;
  return [begin, '\\toprule', header, '\\midrule', ...rows, '\\bottomrule', '\\end{tabular}'].join('\n');
}
