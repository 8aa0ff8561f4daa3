import { HonyakuError } from '@honyaku/common';
import type { BinaryFile } from '../binary-file.js';
import type { WordVectors } from './vectors.js';
import { hashOf, WordTable } from './word-table.js';

export const BIN_MAGIC = Buffer.from(Int32Array.of(793712314).buffer);

/** The offsets of the header's 32-bit fields. */
const FIELDS = { version: 4, dimensions: 8, model: 36, buckets: 40, minn: 44, maxn: 48, entries: 64, words: 68 };
const HEADER_BYTES = 92;
const PRUNED_ROWS_AT = 84;
/** After a word's closing zero come its count and its type. */
const ENTRY_TAIL_BYTES = 10;
const MATRIX_HEADER_BYTES = 17;
const SUPERVISED = 3;
const BLOCK_BYTES = 2 ** 20;

const damaged = ({ path }: BinaryFile) =>
  new HonyakuError('model', `${path} is a damaged or incomplete fastText model; copy or download it again.`);

/** Indexes the first `words` of the dictionary's entries, and returns where the dictionary ends. */
function readDictionary(file: BinaryFile, table: WordTable, entries: number, words: number): number {
  let offset = HEADER_BYTES;
  for (let entry = 0; entry < entries;) {
    const block = file.read(offset, BLOCK_BYTES);
    let start = 0;
    for (let end; entry < entries && (end = block.indexOf(0, start)) >= 0; entry++) {
      if (entry < words) table.add(hashOf(block, start, end), offset + start);
      start = end + ENTRY_TAIL_BYTES;
    }
    if (start === 0) throw damaged(file);
    offset += start;
  }
  return offset;
}

/** The buckets of a word's character n-grams. */
function subwordsOf(word: string, { minn, maxn, buckets }: Record<'minn' | 'maxn' | 'buckets', number>): number[] {
  if (word === '</s>' || buckets === 0) return [];
  const bytes = Buffer.from(`<${word}>`);
  const starts = [...bytes.keys()].filter((at) => (bytes[at] & 0xc0) !== 0x80);
  return starts.flatMap((start, first) => {
    const found: number[] = [];
    for (let n = Math.max(minn, 1); n <= maxn && first + n <= starts.length; n++) {
      const isBracket = n === 1 && (first === 0 || first === starts.length - 1);
      if (!isBracket) found.push(hashOf(bytes, start, starts[first + n]) % buckets);
    }
    return found;
  });
}

/** A fastText model. Only its dictionary is read now; a vector is the mean of a few rows, read when it is asked for. */
export function readBin(file: BinaryFile): Omit<WordVectors, 'close'> {
  const header = file.read(0, HEADER_BYTES);
  if (header.length < HEADER_BYTES) throw damaged(file);
  const field = (name: keyof typeof FIELDS) => header.readInt32LE(FIELDS[name]);
  const [dimensions, words, buckets] = [field('dimensions'), field('words'), field('buckets')];
  // Classifiers of the older format had no subwords, whatever their settings say.
  const maxn = field('version') === 11 && field('model') === SUPERVISED ? 0 : field('maxn');
  const subwords = { minn: field('minn'), maxn, buckets };

  const table = new WordTable((word, offset) => file.read(offset, word.length + 1).equals(Buffer.from([...word, 0])));
  const end = readDictionary(file, table, field('entries'), words);
  const matrix = file.read(end, MATRIX_HEADER_BYTES);
  if (matrix.length < MATRIX_HEADER_BYTES) throw damaged(file);
  if (header.readBigInt64LE(PRUNED_ROWS_AT) >= 0 || matrix[0] === 1)
    throw new HonyakuError(
      'model',
      `${file.path} is a quantised fastText model; use the .bin or .vec it was made from.`,
    );
  const [rows, columns] = [1, 9].map((at) => Number(matrix.readBigInt64LE(at)));
  const offsetOf = (row: number) => end + MATRIX_HEADER_BYTES + 4 * row * dimensions;
  if (dimensions < 1 || columns !== dimensions || rows !== words + buckets || offsetOf(rows) > file.size)
    throw damaged(file);

  return {
    dimensions,
    vector(word) {
      const own = table.indexOf(Buffer.from(word));
      const rows = [...(own < 0 ? [] : [own]), ...subwordsOf(word, subwords).map((bucket) => words + bucket)];
      if (rows.length === 0) return undefined;
      const sum = new Float32Array(dimensions);
      for (const row of rows) {
        const values = new Float32Array(file.read(offsetOf(row), 4 * dimensions).buffer);
        for (let i = 0; i < dimensions; i++) sum[i] += values[i];
      }
      const share = Math.fround(1 / rows.length);
      return sum.map((value) => value * share);
    },
  };
}
