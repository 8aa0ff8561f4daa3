import { HonyakuError } from '@honyaku/common';
import { isPipe, readLines, streamLines, type TextInput } from '@honyaku/common/lines';
import type { TranslationRequest } from '@honyaku/corpus';
import { z } from 'zod';
import { inputAt } from '../standard-streams.js';

/** The first lines go on their own, so that they come out at once however long the input is. */
const FIRST_LINES = 16;

const SHARD = 'write it as i/n, with i from 1 to n, such as 2/8';
export const shardSchema = z
  .string()
  .regex(/^\d{1,9}\/\d{1,9}$/, SHARD)
  .transform((text) => text.split('/').map(Number))
  .refine(([index, count]) => index >= 1 && index <= count, SHARD);

type Groups = AsyncIterable<TranslationRequest[]>;

export interface Reading {
  /** `place` names the line, for messages. */
  requestFor: (line: string, place: string) => TranslationRequest;
  /** A file with each line's document id. */
  documents?: string;
  /** Without that file, whether the lines between blank ones make a document. */
  byBlankLines: boolean;
  shard?: number[];
}

export interface Input {
  /** How many of the file's lines come before these. */
  skipped: number;
  groups: Groups;
}

/** A document is a run of lines with one id, and is named by its first line, so an id may be used again later. */
async function* requestsIn(input: TextInput, reading: Reading, ids?: string[]): AsyncGenerator<TranslationRequest[]> {
  const name = typeof input === 'string' ? input : input.name;
  const mismatch = (cause: string) =>
    new HonyakuError('input', `${reading.documents} ${cause} ${name}; give one id for each line.`);
  let [count, first] = [0, 0];
  let last: string | undefined;
  for await (const lines of streamLines(input)) {
    yield lines.map((line) => {
      const request = reading.requestFor(line, `${name}, line ${++count}`);
      const isBlank = !request.source.trim();
      if (ids && count > ids.length && !isBlank) throw mismatch(`has ${ids.length} lines, fewer than`);
      const id = ids ? ids[count - 1]?.trim() : reading.byBlankLines && !isBlank ? 'text' : request.document;
      if (id !== last) [last, first] = [id, count];
      return id || request.document !== undefined ? { ...request, document: id ? `${first}` : undefined } : request;
    });
  }
  if (ids?.slice(count).some((id) => id.trim())) throw mismatch(`has more lines than the ${count} of`);
}

async function* between(groups: Groups, start: number, end: number): Groups {
  let read = 0;
  for await (const lines of groups) {
    const cuts = [start, Math.min(start + FIRST_LINES, end), end].map((line) => Math.max(0, line - read));
    yield* [lines.slice(cuts[0], cuts[1]), lines.slice(cuts[1], cuts[2])].filter((group) => group.length > 0);
    if ((read += lines.length) >= end) return;
  }
}

/** All the input as one request, whose sentences are a document if lines would be. */
export async function openWhole(path: string, { requestFor, byBlankLines }: Reading): Promise<Input> {
  const lines = await readLines(inputAt(path));
  const request = { ...requestFor(lines.join('\n'), path), ...(byBlankLines && { document: 'whole' }) };
  return { skipped: 0, groups: ReadableStream.from(lines.length > 0 ? [[request]] : []) };
}

/** The requests of a file or a pipe, or of one of a file's contiguous shards, which are cut between documents. */
export async function openInput(path: string, reading: Reading): Promise<Input> {
  const { shard, documents } = reading;
  const ids = documents === undefined ? undefined : await readLines(documents);
  if (path === '-' || isPipe(path)) {
    if (shard)
      throw new HonyakuError(
        'option',
        '--shard must count the lines, and a pipe can be read only once; give a file with --input.',
      );
    return { skipped: 0, groups: between(requestsIn(inputAt(path), reading, ids), 0, Infinity) };
  }
  // A fault near the end of a file should not wait for the rest to be translated.
  let count = 0;
  const continues: boolean[] = [];
  for await (const requests of requestsIn(path, reading, ids)) {
    for (const { document } of requests) {
      count++;
      if (shard) continues.push(document !== undefined && document !== `${count}`);
    }
  }
  const [index, shards] = shard ?? [1, 1];
  if (shards > 1 && count > 1 && continues.slice(1).every(Boolean)) {
    const cure = 'part it with blank lines or --documents, or use --independent';
    throw new HonyakuError('input', `${path} is one document, which shards cannot share; ${cure}.`);
  }
  const [start, end] = [index - 1, index].map((edge) => {
    let line = Math.floor((edge * count) / shards);
    while (continues[line]) line++;
    return line;
  });
  return { skipped: start, groups: between(requestsIn(path, reading, ids), start, shard ? end : Infinity) };
}
