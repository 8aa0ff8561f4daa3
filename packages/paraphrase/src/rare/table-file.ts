import { HonyakuError } from '@honyaku/common';
import { streamLines } from '@honyaku/common/lines';

/** `phrase` may be reworded as `paraphrase`. Both are words with spaces between them. */
export interface TableEntry {
  phrase: string;
  paraphrase: string;
  /** Of the paraphrase, given the phrase. */
  probability: number;
}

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
  const [phrase, paraphrase, given] = fields.map((field) => field.replace(/\s+/g, ' '));
  if (!phrase || !paraphrase || fields.length > 3)
    return 'it is not a pair; write a phrase, its paraphrase and perhaps a probability, with tabs between them';
  if (given === undefined) {
    return [
      { phrase, paraphrase, probability: 1 },
      { phrase: paraphrase, paraphrase: phrase, probability: 1 },
    ];
  }
  const probability = Number(given.normalize('NFKC').replace(',', '.'));
  if (probability >= 0 && probability <= 1) return [{ phrase, paraphrase, probability }];
  return `"${given.slice(0, 40)}" is no probability; give a number from 0 to 1, or only two columns`;
}

/** Reads a file's lines in order. Above the first pair there may be a title, and a header. */
class LineReader {
  number = 0;
  /** Of the plain pairs so far. */
  private columns?: number;
  private hasHeader = false;
  hasPairs = false;

  read(line: string): TableEntry[] | string {
    this.number++;
    const fields = fieldsOf(line);
    if (fields.length === 0 || line.startsWith('# ')) return [];
    const isPpdb = fields.length > 2 && PPDB_LABEL.test(fields[0]);
    const entries = isPpdb ? ppdbEntries(fields) : plainEntries(fields);
    const isParted = SEPARATORS.some((separator) => line.includes(separator));
    // A title of two words passes for a pair, so such a line settles nothing.
    const mayBeTitle = this.number === 1 && (!isParted || fields.length === 1);
    if (!isPpdb && !this.hasHeader && this.columns === undefined) {
      if (mayBeTitle && typeof entries === 'string') return [];
      this.hasHeader = fields[1]?.toLowerCase() === 'paraphrase' || /^\p{L}\D*$/u.test(fields[2] ?? '');
      if (this.hasHeader && isParted) return [];
    }
    if (typeof entries === 'string') return entries;
    this.hasPairs = true;
    // No header comes below a line of PPDB.
    this.hasHeader ||= isPpdb;
    if (isPpdb || mayBeTitle || (this.columns ??= fields.length) === fields.length) return entries;
    return `it has ${fields.length} columns, and those above have ${this.columns}; give every pair a probability, or none`;
  }
}

/**
 * Streams a file of PPDB 1.0, PPDB 2.0 or plain pairs, which may be gzipped. A pair with no probability holds both
 * ways. Entries come in groups, since PPDB has up to hundreds of millions.
 */
export async function* readTable(path: string): AsyncGenerator<TableEntry[]> {
  const reader = new LineReader();
  for await (const lines of streamLines(path)) {
    yield lines.flatMap((line) => {
      const entries = reader.read(line);
      if (typeof entries !== 'string') return entries;
      throw new HonyakuError('input', `${path}, line ${reader.number}: ${entries}.`);
    });
  }
  if (!reader.hasPairs) throw new HonyakuError('input', `${path} has no paraphrases; name a file of PPDB or of pairs.`);
}

/** The line that `readTable` reads an entry from. */
export const formatEntry = ({ phrase, paraphrase, probability }: TableEntry) =>
  `${phrase}\t${paraphrase}\t${Number(probability.toPrecision(4))}\n`;
