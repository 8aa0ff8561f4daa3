import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { HonyakuError } from '@honyaku/common';
import { trainAligner, type ParallelRecord } from '@honyaku/corpus';
import { z } from 'zod';
import { otherSide, type Side } from '../model/architecture.js';
import { FORMAT_VERSION } from '../model/config.js';
import type { Network } from '../model/network.js';
import { MAX_POSITIONS } from '../model/shape.js';
import { writeWhole } from '../storage/files.js';
import { readInside, SIZE_LIMITS } from '../storage/read-inside.js';
import { sha256 } from '../storage/safetensors.js';
import { parseVersionedJson } from '../storage/versioned-json.js';
import type { Lexicon } from './shortlist.js';

const SHORTLIST = 'shortlist.json';
const SUGGESTIONS = 50;

const id = z.int().min(0);
const lexiconSchema = z.strictObject({
  frequent: z.array(id),
  suggestions: z.array(z.array(z.tuple([id, z.number().positive()]))),
});
const fileSchema = z.strictObject({
  formatVersion: z.literal(FORMAT_VERSION),
  vocabulary: z.string(),
  /** By the side that a direction reads. */
  lexicons: z.partialRecord(z.enum(['source', 'target']), lexiconSchema),
});

const tokenizersHash = ({ tokenizers }: Network) =>
  sha256([tokenizers.source.serialize(), tokenizers.target.serialize()]);

function learnLexicon({ tokenizers, sharedVocabulary }: Network, pairs: Record<Side, Int32Array>[], input: Side) {
  const output = otherSide(input);
  const counts = new Float64Array(tokenizers[output].size);
  for (const pair of pairs) for (const token of pair[output]) counts[token]++;
  const aligner = trainAligner<number>(pairs.map((pair) => ({ source: pair[input], target: pair[output] })));
  const suggestions = Array.from({ length: tokenizers[input].size }, (_, token) => {
    const linked = aligner
      .translations(token, SUGGESTIONS)
      .map(({ token, probability }) => [token, Number(probability.toPrecision(3))]);
    // A name or a number is often copied, whether or not the corpus shows it.
    return sharedVocabulary && linked.length === 0 ? [[token, 1]] : linked;
  });
  const frequent = [...counts.keys()].filter((token) => counts[token] > 0).sort((a, b) => counts[b] - counts[a]);
  return { frequent, suggestions };
}

/** Aligns a corpus in a model's own pieces, and writes its shortlist into a folder. It returns the number of pairs used. */
export async function learnShortlist(
  { network }: { network: Network },
  records: Iterable<ParallelRecord> | AsyncIterable<ParallelRecord>,
  folder: string,
): Promise<number> {
  const pairs: Record<Side, Int32Array>[] = [];
  for await (const record of records) {
    const encode = (side: Side) => Int32Array.from(network.tokenizers[side].encode(record[side].trim()));
    const pair = { source: encode('source'), target: encode('target') };
    const hasText = record.source.trim() !== '' && record.target.trim() !== '';
    if (hasText && Math.max(pair.source.length, pair.target.length) < MAX_POSITIONS) pairs.push(pair);
  }
  if (pairs.length === 0)
    throw new HonyakuError('input', "The corpus has no usable pair; give the model's training data.");
  const inputs = [...new Set(network.directions.map(({ input }) => input))];
  const lexicons = Object.fromEntries(inputs.map((input) => [input, learnLexicon(network, pairs, input)]));
  const file = { formatVersion: FORMAT_VERSION, vocabulary: tokenizersHash(network), lexicons };
  await writeWhole(join(folder, SHORTLIST), JSON.stringify(file));
  return pairs.length;
}

export async function readLexicon(folder: string, network: Network, input: Side): Promise<Lexicon> {
  const path = join(folder, SHORTLIST);
  const cure = 'make one with "honyaku shortlist"';
  if (!existsSync(path)) throw new HonyakuError('model', `${folder} has no ${SHORTLIST}; ${cure}.`);
  const json = await readInside(folder, SHORTLIST, 4 * SIZE_LIMITS.text);
  const { vocabulary, lexicons } = parseVersionedJson(fileSchema, json.toString(), path);
  const lexicon = lexicons[input];
  if (vocabulary !== tokenizersHash(network) || !lexicon) {
    throw new HonyakuError('model', `${path} was made for another model; ${cure}.`);
  }
  return { frequent: lexicon.frequent, suggestions: new Map(lexicon.suggestions.entries()) };
}
