import { HonyakuError } from '@honyaku/common';
import { isPipe, streamLines } from '@honyaku/common/lines';
import { z } from 'zod';

/** The first group is small, so that it comes out at once. Later ones grow, as a large one sorts into better batches. */
const GROUP_LINES = { first: 16, growth: 4, most: 4096 };
const GROUP_CHARACTERS = 2 ** 20;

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

async function* between(chunks: AsyncIterable<string[]>, start: number, end: number): AsyncGenerator<string[]> {
  let read = 0;
  for await (const lines of chunks) {
    yield lines.slice(Math.max(0, start - read), end - read);
    if ((read += lines.length) >= end) return;
  }
}

/** A pipe's lines never wait for more, since its writer may be waiting for their translations. */
async function* regrouped(chunks: AsyncIterable<string[]>, mayWait: boolean): AsyncGenerator<string[]> {
  let [group, characters, size] = [[] as string[], 0, GROUP_LINES.first];
  for await (const lines of chunks) {
    for (const [index, line] of lines.entries()) {
      const isFull = group.push(line) === size || (characters += line.length) >= GROUP_CHARACTERS;
      if (!isFull && (mayWait || index < lines.length - 1)) continue;
      yield group;
      [group, characters, size] = [[], 0, Math.min(GROUP_LINES.growth * size, GROUP_LINES.most)];
    }
  }
  if (group.length > 0) yield group;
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
    return { skipped: 0, groups: regrouped(lines, false) };
  }
  // A fault near the end of a file should not wait for the rest to be translated.
  let count = 0;
  for await (const lines of streamLines(path)) count += lines.length;
  const [index, shards] = shard ?? [1, 1];
  const [start, end] = [index - 1, index].map((edge) => Math.floor((edge * count) / shards));
  return { skipped: start, groups: regrouped(between(streamLines(path), start, shard ? end : Infinity), true) };
}
