import { MAX_POSITIONS, type Keep } from '@honyaku/core-transformer';
import { isBlank, trainAligner, type Aligner, type ParallelRecord } from '@honyaku/corpus';
import { binarise } from './binarise.js';
import { decompose } from './decomposition.js';
import { heightsOf } from './distances.js';
import { Sample } from './sample.js';
import { bySide, type Sides } from '../sides.js';
import { wordEnds, wordsAt, type Splitting } from './words.js';

/** Part of the cache's keys. Raise it when the same corpus would give other trees or another grammar. */
export const METHOD = 1;

/** The aligner learns from this much text, which bounds its memory. */
const SAMPLE_CHARACTERS = 20e6;
/** Trees are cached in blocks of this many records or characters, so a run that is killed loses one block at most. */
const BLOCK = { records: 50_000, characters: 10e6 };
/** No model takes a text as long as this. */
const LONGEST_TEXT = 64 * MAX_POSITIONS;

/** A pair's synchronous tree: on each side where the words of the trimmed text end, and the distances between them. */
export type AlignedTree = Sides<{ ends: number[]; heights: number[] }>;

function split(record: ParallelRecord, splittings: Sides<Splitting>) {
  if (isBlank(record) || Math.max(record.source.length, record.target.length) > LONGEST_TEXT) return undefined;
  const ends = bySide((side) => wordEnds(record[side].trim(), splittings[side]));
  if (Math.max(ends.source.length, ends.target.length) > MAX_POSITIONS) return undefined;
  return { ends, words: bySide((side) => wordsAt(record[side].trim(), ends[side])) };
}

async function alignerFor(records: AsyncIterable<ParallelRecord>, splittings: Sides<Splitting>) {
  const sample = new Sample<Sides<string[]>>(SAMPLE_CHARACTERS);
  for await (const record of records) sample.offer(record, () => split(record, splittings)?.words);
  return trainAligner(sample);
}

/** A pair with no link has no tree. */
function treeOf(record: ParallelRecord, splittings: Sides<Splitting>, aligner: Aligner<string>): AlignedTree | null {
  const pair = split(record, splittings);
  // One wrong link breaks every phrase that it crosses, while a missing one only leaves a word loose.
  const links = pair && aligner.align(pair.words, 'intersection');
  if (!pair || !links?.length) return null;
  const lengths = bySide((side) => pair.ends[side].length);
  const tree = binarise(decompose(links, lengths));
  return bySide((side) => ({ ends: pair.ends[side], heights: heightsOf(tree, side) }));
}

async function* blocksOf(records: AsyncIterable<ParallelRecord>) {
  let [block, characters] = [[] as ParallelRecord[], 0];
  for await (const record of records) {
    characters += record.source.length + record.target.length;
    if (block.push(record) < BLOCK.records && characters < BLOCK.characters) continue;
    yield block;
    [block, characters] = [[], 0];
  }
  if (block.length > 0) yield block;
}

/** Each record with its synchronous tree. The aligner is trained only if the cache lacks a block. */
export async function* alignedTrees(records: AsyncIterable<ParallelRecord>, splittings: Sides<Splitting>, keep: Keep) {
  let aligner: Aligner<string> | undefined;
  let first = 0;
  for await (const block of blocksOf(records)) {
    const inputs = { method: METHOD, splittings, first, size: block.length };
    const { trees } = await keep('synchronous-trees', inputs, async () => {
      const ready = (aligner ??= await alignerFor(records, splittings));
      return { trees: Buffer.from(block.map((each) => JSON.stringify(treeOf(each, splittings, ready))).join('\n')) };
    });
    const lines = new TextDecoder().decode(trees).split('\n');
    for (const [i, record] of block.entries()) yield { record, tree: JSON.parse(lines[i]) as AlignedTree | null };
    first += block.length;
  }
}
