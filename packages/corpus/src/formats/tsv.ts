import { streamLines } from '@honyaku/common/lines';
import { malformed, type OneFile } from './record.js';
import type { Row } from './table-head.js';

/** How a spreadsheet saves `say "hi"`. People hardly ever write so. */
const QUOTED_QUOTES = /^"[^"]*(""[^"]*""[^"]*)+"$/;
/** A large crawl has such a cell somewhere by chance, so only the start of a file is searched. */
const SEARCHED_LINES = 1000;

/** Rows with no quoting: a quotation mark is text. */
export async function* tsvRows({ file, format, encoding, separator = '\t' }: OneFile): AsyncGenerator<Row[]> {
  let line = 0;
  for await (const lines of streamLines(file, encoding)) {
    yield lines.map((text) => {
      const cells = text.split(separator);
      if (
        ++line <= SEARCHED_LINES &&
        !format &&
        cells.some((cell) => cell.length < 10_000 && QUOTED_QUOTES.test(cell))
      ) {
        throw malformed(
          file,
          line,
          'a cell is quoted as a spreadsheet would; set "format" to csv to unquote cells, or to tsv',
        );
      }
      return { line, cells };
    });
  }
}
