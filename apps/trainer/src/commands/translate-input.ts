import { HonyakuError } from '@honyaku/common';
import { isPipe, streamLines } from '@honyaku/common/lines';
import { z } from 'zod';

/** The first lines go on their own, so that they come out at once however long the input is. */
const FIRST_LINES = 16;

const SHARD = 'write it as i/n, with i from 1 to n, such as 2/8';
export const shardSchema = z
  .string()
  .regex(/^\d{1,9}\/\d{1,9}$/, SHARD)
  .transform((text) => text.split('/').map(Number))
  .refine(([index, count]) => index >= 1 && index <= count, SHARD);

export interface Input {
  /** How many of the file's lines come before these. */
  skipped: number;
  groups: AsyncIterable<string[]>;
}

async function* between(groups: AsyncIterable<string[]>, start: number, end: number): AsyncGenerator<string[]> {
  let read = 0;
  for await (const lines of groups) {
    const cuts = [start, Math.min(start + FIRST_LINES, end), end].map((line) => Math.max(0, line - read));
    yield* [lines.slice(cuts[0], cuts[1]), lines.slice(cuts[1], cuts[2])].filter((group) => group.length > 0);
    if ((read += lines.length) >= end) return;
  }
}

/** The lines of a file or a pipe, or of one of a file's contiguous shards. */
export async function openInput(path: string, shard?: number[]): Promise<Input> {
  if (path === '-' || isPipe(path)) {
    if (shard)
      throw new HonyakuError(
        'option',
        '--shard must count the lines, and a pipe can be read only once; give a file with --input.',
      );
    const lines = streamLines(path === '-' ? { name: 'standard input', bytes: process.stdin } : path);
    return { skipped: 0, groups: between(lines, 0, Infinity) };
  }
  // A fault near the end of a file should not wait for the rest to be translated.
  let count = 0;
  for await (const lines of streamLines(path)) count += lines.length;
  const [index, shards] = shard ?? [1, 1];
  const [start, end] = [index - 1, index].map((edge) => Math.floor((edge * count) / shards));
  return { skipped: start, groups: between(streamLines(path), start, shard ? end : Infinity) };
}
