import { HonyakuError } from '@honyaku/common';
import { BinaryFile } from '../binary-file.js';
import { BIN_MAGIC, readBin } from './bin.js';
import { readVec } from './vec.js';
import type { WordVectors } from './vectors.js';

const REMEMBERED_WORDS = 20_000;

function readerFor(file: BinaryFile) {
  const start = file.read(0, 4);
  if (/^(1f8b|504b0304)/.test(start.toString('hex')))
    throw new HonyakuError('model', `${file.path} is compressed, and vectors are read in place; unpack it first.`);
  return start.equals(BIN_MAGIC) ? readBin : readVec;
}

/** Opens a fastText `.bin`, or vectors as text (`.vec`). They stay on the disk, so a file of any size takes little memory. */
export function openVectors(path: string): WordVectors {
  const file = new BinaryFile(path);
  try {
    const stored = readerFor(file)(file);
    const recent = new Map<string, Float32Array | undefined>();
    return {
      dimensions: stored.dimensions,
      vector(word) {
        if (recent.size === REMEMBERED_WORDS) recent.clear();
        return recent.getOrInsertComputed(word, () => stored.vector(word));
      },
      close: () => file.close(),
    };
  } catch (error) {
    file.close();
    throw error;
  }
}
