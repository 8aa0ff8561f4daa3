import { HonyakuError } from '@honyaku/common';
import type { BinaryFile } from '../binary-file.js';
import type { WordVectors } from './vectors.js';
import { hashOf, WordTable } from './word-table.js';

const BLOCK_BYTES = 2 ** 20;
const BYTE_ORDER_MARK = Buffer.from('\uFEFF');
const [TAB, LINE_FEED, SPACE] = [0x09, 0x0a, 0x20];

const isSeparator = (byte: number) => byte === SPACE || byte === TAB;
/** Other white space, such as U+3000, can be a word. */
const fieldsOf = (line: Buffer) => line.toString().match(/[^ \t\r\n]+/g) ?? [];

const notVectors = ({ path }: BinaryFile, cause: string) =>
  new HonyakuError(
    'model',
    `${path} ${cause}; give a whole fastText .bin, or a .vec with a word and its numbers on each line.`,
  );

/** Each line that is not blank, with its offset. */
function* linesOf(file: BinaryFile): Generator<[Buffer, number]> {
  let offset = file.read(0, 3).equals(BYTE_ORDER_MARK) ? 3 : 0;
  while (offset < file.size) {
    const block = file.read(offset, BLOCK_BYTES);
    const whole = offset + block.length === file.size ? block.length : block.lastIndexOf(LINE_FEED) + 1;
    if (whole === 0) throw notVectors(file, 'has a line of more than 1 MiB');
    for (let start = 0, end; start < whole; start = end) {
      end = block.indexOf(LINE_FEED, start) + 1 || whole;
      while (isSeparator(block[start])) start++;
      const line = block.subarray(start, end);
      if (line[0] > SPACE || fieldsOf(line).length > 0) yield [line, offset + start];
    }
    offset += whole;
  }
}

/** Vectors as text, with or without the line that gives their number and size. One pass notes where each word's line lies. */
export function readVec(file: BinaryFile): Omit<WordVectors, 'close'> {
  const table = new WordTable((word, offset) => {
    const bytes = file.read(offset, word.length + 1);
    return word.equals(bytes.subarray(0, -1)) && isSeparator(bytes[word.length]);
  });
  let promised: number | undefined;
  let dimensions = 0;
  for (const [line, offset] of linesOf(file)) {
    if (dimensions === 0) {
      if (/\r[^\r\n]/.test(line.toString())) throw notVectors(file, 'has lines that end with CR alone');
      const fields = fieldsOf(line);
      const isHeader = /^\d+ [1-9]\d*$/.test(fields.join(' '));
      [promised, dimensions] = isHeader ? fields.map(Number) : ([undefined, fields.length - 1] as [undefined, number]);
      if (isHeader) continue;
    }
    table.add(hashOf(line, 0, line.findIndex(isSeparator)), offset);
  }
  const { offsets } = table;
  if (offsets.length === 0) throw notVectors(file, 'holds no vectors');
  if (promised !== undefined && offsets.length !== promised)
    throw notVectors(file, `has ${offsets.length} lines of vectors, and its first line promises ${promised}`);

  function vectorAt(index: number): Float32Array {
    const line = file.read(offsets[index], (offsets[index + 1] ?? file.size) - offsets[index]);
    const values = Float32Array.from(fieldsOf(line).slice(1), Number);
    if (dimensions > 0 && values.length === dimensions && values.every(Number.isFinite)) return values;
    throw notVectors(file, `has no word and ${dimensions || 'its'} numbers as its entry ${index + 1}`);
  }
  // A file of another kind, or one that was cut short, should fail now.
  vectorAt(0);
  vectorAt(offsets.length - 1);
  return {
    dimensions,
    vector(word) {
      const index = table.indexOf(Buffer.from(word));
      return index < 0 ? undefined : vectorAt(index);
    },
  };
}
