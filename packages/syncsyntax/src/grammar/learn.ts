import { HonyakuError } from '@honyaku/common';
import type { Files, Keep } from '@honyaku/core-transformer';
import type { ParallelRecord } from '@honyaku/corpus';
import { alignedTrees, METHOD } from './aligned-trees.js';
import { estimateRules, type Bracketed } from './estimate.js';
import { writeGrammar } from './grammar-files.js';
import { Sample } from './sample.js';
import { bySide, SIDES, type Sides } from '../sides.js';
import { chooseSplitting, wordsAt } from './words.js';

/** How much text decides how words are found, and how much the rules' weights. */
const CHARACTERS = { splitting: 1e6, rules: 20e6 };

async function chooseSplittings(records: AsyncIterable<ParallelRecord>) {
  const sample = new Sample<Sides<string>>(CHARACTERS.splitting);
  for await (const record of records) sample.offer(record, () => bySide((side) => record[side]));
  return bySide((side) => chooseSplitting([...sample].map((pair) => pair[side])));
}

/** Aligns the corpus, finds its synchronous trees, and gives the files of the grammar that they imply. */
export function learnGrammar(records: AsyncIterable<ParallelRecord>, keep: Keep): Promise<Files> {
  return keep('synchronous-grammar', { method: METHOD }, async () => {
    const splittings = await chooseSplittings(records);
    const samples = bySide(() => new Sample<Bracketed>(CHARACTERS.rules));
    for await (const { record, tree } of alignedTrees(records, splittings, keep)) {
      if (!tree) continue;
      for (const side of SIDES) {
        const { ends, heights } = tree[side];
        samples[side].offer(record, () => ({ words: wordsAt(record[side].trim(), ends), heights }));
      }
    }
    if (samples.source.size === 0) {
      const cure = 'give more pairs, with one sentence on each line and its translation on the same line';
      throw new HonyakuError('input', `syncsyntax: no words of the training pairs could be aligned; ${cure}.`);
    }
    return writeGrammar(
      bySide((side) => ({
        splitting: splittings[side],
        rules: estimateRules(samples[side].size, (index) => samples[side].at(index)),
      })),
    );
  });
}
