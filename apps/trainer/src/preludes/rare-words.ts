import { access } from 'node:fs/promises';
import { HonyakuError, onFile } from '@honyaku/common';
import { parseOptions } from '@honyaku/core-transformer';
import { describeRareWords, Lexicon, pivotTable, RareWordsTally } from '@honyaku/paraphrase';
import { keyWithin } from '../config/trees.js';
import { hashRecords } from '../experiment/work/content.js';
import { learnRewriter, rareWordsSchema } from '../rare-words.js';
import type { Prelude, Task } from './prelude.js';
import { flatMapped } from './records.js';

/** Part of the cache key. Raise it when the same corpus would give another table. */
const PIVOT_METHOD = 1;

const SPOILS_PARSES = 'rewriting would spoil the target parses; run "honyaku rare-words" first, and parse its output';

const mistake = (problem: string) => new HonyakuError('option', `data.rareWords: ${problem}.`);

const settingsOf = ({ data }: Task) => parseOptions(rareWordsSchema, data.rareWords, keyWithin('data.rareWords'));

function filesOf(task: Task): string[] {
  const { table, names } = settingsOf(task);
  return [table ?? [], names ?? []].flat();
}

/** Rare means unknown to the model, so a word-level vocabulary decides it. A subword model knows every word. */
function wordsToKeep({ options: { vocabulary = {} } }: Task, keep?: number): number | undefined {
  if (keep !== undefined || vocabulary.unit !== 'words') return keep;
  if (vocabulary.shared) throw mistake('the two sides share their words, so say how many target words to "keep"');
  return vocabulary.size;
}

/** Rewrites the rare words of the training targets. Dev references stay as they are. */
export const prelude: Prelude = {
  reads: filesOf,

  async before(task, workshop) {
    const { data, options } = task;
    const settings = settingsOf(task);
    const keep = wordsToKeep(task, settings.keep);
    if (!data.dev) throw mistake('a dev set held out of the corpus would be rewritten too; give data.dev');
    for (const path of filesOf(task)) await onFile('read', path, () => access(path));
    if (workshop.standsIn) return task;

    const pairs = flatMapped(data.train, ({ source, target, repeated }) => (repeated ? [] : { source, target }));
    const targets = flatMapped(pairs, ({ target }) => target);
    const preparation = options.preparation?.target;
    const lexicon = await Lexicon.of(targets, { keep, preparation });
    const { phrases } = settings;
    const inputs = async () => ({ method: PIVOT_METHOD, pairs: await hashRecords(pairs), keep, preparation, phrases });
    const pivot = async () =>
      (await workshop.keep('paraphrase-table', 'Aligning words to find paraphrases', inputs, () =>
        pivotTable(pairs, lexicon, { phrases }),
      ))!;
    const rewriter = await learnRewriter(targets, lexicon, settings, pivot);

    const tally = new RareWordsTally(rewriter);
    // Training reads its data several times, so the sentences that changed are kept, by their place.
    const changed: (string | undefined)[] = [];
    for await (const record of data.train) {
      if (record.fields?.targetTree) throw mistake(SPOILS_PARSES);
      const rewriting = rewriter.rewrite(record.target);
      if (!record.repeated) tally.add(rewriting);
      // A copy, since a slice would keep a whole block of the file in memory.
      changed.push(rewriting.changes.length > 0 ? structuredClone(rewriting.text) : undefined);
    }
    console.error(describeRareWords(tally.report()));
    const train = flatMapped(data.train, (record, place) => ({ ...record, target: changed[place] ?? record.target }));
    return { ...task, data: { ...data, train } };
  },
};
