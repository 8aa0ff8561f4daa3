import { createWriteStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { HonyakuError } from '@honyaku/common';
import { isBlank } from '@honyaku/corpus';
import type { Side } from '../model/architecture.js';
import type { Lengths } from '../model/config.js';
import type { Tokenizers } from '../model/plugin.js';
import { encodePair, packPair } from './pair-format.js';
import { asJson, type Records } from './survey.js';

export const PAIRS = 'pairs.bin';
export const SUMMARY = 'summary.json';
/** Pairs are read back in chunks of about this size. */
const CHUNK_BYTES = 2 ** 15;

type TokenLengths = Omit<Lengths, 'sentences'>;

export interface CorpusSummary {
  pairs: number;
  /** In one epoch, with the end tokens. */
  targetTokens: number;
  skipped: { blank: number; long: number };
  lengths: Record<Side, TokenLengths>;
  /** Where each chunk starts in the file, and then where the last one ends. */
  offsets: number[];
}

export interface Encoding {
  tokenizers: Tokenizers;
  maxLength: number;
  keepRecords: boolean;
}

/** `counts[n]` is the number of sentences with n tokens. */
function describeLengths(counts: Float64Array, sentences: number): TokenLengths {
  let within = 0;
  const usual = counts.findIndex((count) => (within += count) > 0.99 * sentences);
  return { usual, longest: counts.findLastIndex((count) => count > 0) };
}

/** Writes the pairs that can be trained on into a folder, as token ids. */
export async function encodeCorpus(records: Records, { tokenizers, maxLength, keepRecords }: Encoding, folder: string) {
  const totals = { pairs: 0, targetTokens: 0, skipped: { blank: 0, long: 0 }, offsets: [0] };
  const [sourceCounts, targetCounts] = [0, 1].map(() => new Float64Array(maxLength + 1));
  async function* chunks() {
    const pending: Uint8Array[] = [];
    let [index, end] = [-1, 0];
    const flush = () => {
      totals.offsets.push(end);
      return Buffer.concat(pending.splice(0));
    };
    for await (const record of records) {
      index++;
      const pair = isBlank(record) ? undefined : encodePair(record, tokenizers);
      if (!pair || Math.max(pair.source.length, pair.target.length) > maxLength) {
        totals.skipped[pair ? 'long' : 'blank']++;
        continue;
      }
      totals.pairs++;
      totals.targetTokens += pair.target.length + 1;
      sourceCounts[pair.source.length]++;
      targetCounts[pair.target.length]++;
      const packed = packPair(index, pair, keepRecords ? asJson(record) : '');
      pending.push(packed);
      if ((end += packed.length) - totals.offsets.at(-1)! >= CHUNK_BYTES) yield flush();
    }
    if (pending.length > 0) yield flush();
  }
  await pipeline(chunks, createWriteStream(join(folder, PAIRS)));
  if (totals.pairs === 0) {
    const cure = 'put one sentence on each line, or raise training.maxLength';
    throw new HonyakuError('input', `Every training pair has more than ${maxLength} tokens on a side; ${cure}.`);
  }
  const [source, target] = [sourceCounts, targetCounts].map((counts) => describeLengths(counts, totals.pairs));
  await writeFile(
    join(folder, SUMMARY),
    JSON.stringify({ ...totals, lengths: { source, target } } satisfies CorpusSummary),
  );
}
