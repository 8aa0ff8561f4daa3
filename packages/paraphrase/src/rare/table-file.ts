import { HonyakuError } from '@honyaku/common';
import { streamLines } from '@honyaku/common/lines';

/** `phrase` may be reworded as `paraphrase`. Both are words with spaces between them. */
export interface TableEntry {
  phrase: string;
  paraphrase: string;
  /** Of the paraphrase, given the phrase. */
  probability: number;
}

/** Lines above the first pair that may be a title and a header. */
const HEADING_LINES = 2;
const PPDB_LABEL = /^\[\S+\]$/;
/** A rule with a gap, such as `[NP/NP,1]`. */
const SLOT = /\[\S+,\d\]/;
/** PPDB 1.0's name, then 2.0's. Both hold a negative natural logarithm. */
const PPDB_COST = /(?:^|\s)(?:p\(e\|f\)|-logp\(e2\|e1\))=(\S+)/;
const SEPARATORS = ['|||', '\t', ';', ','];

function fieldsOf(line: string): string[] {
  const separator = SEPARATORS.find((separator) => line.includes(separator));
  const fields = line.split(separator ?? /(?<=\S)\s+(?=\S)/).map((field) => field.trim());
  // A spreadsheet pads short rows, and may quote its cells.
  while (fields.at(-1) === '') fields.pop();
  return separator === '|||' ? fields : fields.map((field) => /^"(.+)"$/.exec(field)?.[1] ?? field);
}

/** Each of these gives the entries of a line, or else what is wrong with it. */
function ppdbEntries([, phrase, paraphrase, features = '']: string[]): TableEntry[] | string {
  const cost = PPDB_COST.exec(features)?.[1];
  if (cost === 'NA') return [];
  if (Number.isNaN(Number(cost)))
    return 'it has no number for p(e|f) or -logp(e2|e1); use a whole PPDB 1.0 or 2.0 file';
  if (SLOT.test(phrase) || SLOT.test(paraphrase)) return [];
  // PPDB 2.0 has some costs a little below zero.
  return [{ phrase, paraphrase, probability: Math.exp(-Math.max(0, Number(cost))) }];
}

function plainEntries(fields: string[]): TableEntry[] | string {
  const [phrase, paraphrase, given] = fields;
  if (!phrase || !paraphrase || fields.length > 3)
    return 'it is not a pair; write a phrase, its paraphrase and perhaps a probability, with tabs between them';
  if (given === undefined) {
    return [
      { phrase, paraphrase, probability: 1 },
      { phrase: paraphrase, paraphrase: phrase, probability: 1 },
    ];
  }
  const probability = Number(given.replace(',', '.'));
  if (probability >= 0 && probability <= 1) return [{ phrase, paraphrase, probability }];
  return `"${given.slice(0, 40)}" is no probability; give a number from 0 to 1, or only two columns`;
}

/**
 * Streams a file of PPDB 1.0, PPDB 2.0 or plain pairs, which may be gzipped. A pair with no probability holds both
 * ways. Entries come in groups, since PPDB has up to hundreds of millions.
 */
export async function* readTable(path: string): AsyncGenerator<TableEntry[]> {
  let [number, headings, hasPairs] = [0, 0, false];
  let firstFault: HonyakuError | undefined;
  for await (const lines of streamLines(path)) {
    yield lines.flatMap((line) => {
      number++;
      const fields = fieldsOf(line);
      if (fields.length === 0 || line.startsWith('# ')) return [];
      const entries = PPDB_LABEL.test(fields[0]) && fields.length > 2 ? ppdbEntries(fields) : plainEntries(fields);
      if (typeof entries !== 'string') {
        hasPairs = true;
        return entries;
      }
      const fault = new HonyakuError('input', `${path}, line ${number}: ${entries}.`);
      // A header has words where a pair has a number. A title of two words above it passes for a pair.
      const isHeader = number <= HEADING_LINES && fields.length === 3;
      if ((hasPairs && !isHeader) || /\d/.test(fields[2] ?? '')) throw fault;
      firstFault ??= fault;
      if (++headings > HEADING_LINES) throw firstFault;
      return [];
    });
  }
  if (!hasPairs)
    throw firstFault ?? new HonyakuError('input', `${path} has no paraphrases; name a file of PPDB or of pairs.`);
}

/** The line that `readTable` reads an entry from. */
export const formatEntry = ({ phrase, paraphrase, probability }: TableEntry) =>
  `${phrase}\t${paraphrase}\t${Number(probability.toPrecision(4))}\n`;
