import { HonyakuError } from '@honyaku/common';
import type { CorpusLocation } from '../schema.js';
import type { ParallelRecord } from '../types.js';

/** Records come in groups, since waiting for each one would cost more than reading it. */
export type Groups = AsyncIterable<ParallelRecord[]>;

export interface Reading extends CorpusLocation {
  /** Told the tags of the source and the target, when no languages were given and the file's own order decides. */
  onOwnLanguages?: (tags: string[]) => void;
}

/** A corpus that is one file. */
export type OneFile = Reading & { file: string; encoding: string };

/** No reader holds more of one record than this many characters, so that a lost quote or bracket is found quickly. */
export const MAX_RECORD = 16 * 2 ** 20;

export const malformed = (file: string, line: number, problem: string) =>
  new HonyakuError('input', `${file}, line ${line}: ${problem}.`);

/** Each side of a record is one line, so that it can be written beside the other. */
export function oneLine(text: string): string {
  if (!text.includes('\n') && !text.includes('\r')) return text.trim();
  return text
    .split(/[\r\n]/)
    .flatMap((line) => line.trim() || [])
    .join(' ');
}
