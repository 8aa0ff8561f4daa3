import { readCorpus } from '@honyaku/corpus';
import { Lexicon, pivotTable, RareWordRewriter, RareWordsTally, readTable } from '@honyaku/paraphrase';
import { dataFile } from '../test-support.js';
import { isChosen, type Benchmark } from './table.js';

/** As in recipes/rare-words-tanaka.yaml. */
const KEEP = 2000;

const settings = [false, true].flatMap((phrases) =>
  ([1, 2, 'unlimited'] as const).flatMap((passes) =>
    [0, 1].map((paraphraseWeight) => ({ phrases, passes, paraphraseWeight })),
  ),
);

/**
 * The rare tokens that are left in tanaka's English under each of Sekizawa et al.'s 12 settings. The ratio is their
 * number before over that after. The list from PPDB has single words and no probabilities, so only its passes matter.
 */
export const benchmark: Benchmark = async function* (filter) {
  const pairs = await readCorpus({ source: dataFile('tanaka/train.ja.gz'), target: dataFile('tanaka/train.en.gz') });
  const targets = pairs.map(({ target }) => target);
  const lexicon = await Lexicon.of(targets, { keep: KEEP });
  const pivoted = new Map<boolean, ReturnType<typeof pivotTable>>();
  function pivot(phrases: boolean) {
    if (!pivoted.has(phrases)) pivoted.set(phrases, pivotTable(pairs, lexicon, { phrases }));
    return pivoted.get(phrases)!;
  }
  const cases = [
    ...settings.map((options) => ({ table: 'pivot', options })),
    ...settings
      .filter((one) => !one.phrases && one.paraphraseWeight === 0)
      .map((options) => ({ table: 'PPDB', options })),
  ];
  for (const { table, options } of cases) {
    const { phrases, passes, paraphraseWeight } = options;
    const name = `${table}, ${phrases ? 'phrases' : 'words'}, passes ${passes}, weight ${paraphraseWeight}`;
    if (!isChosen(name, filter)) continue;
    const entries = table === 'pivot' ? await pivot(phrases) : readTable(dataFile('ppdb/lexical-pairs.tsv.gz'));
    const began = process.cpuUsage().user;
    const rewriter = await RareWordRewriter.learn(targets, lexicon, entries, options);
    const tally = new RareWordsTally(rewriter);
    for (const target of targets) tally.add(rewriter.rewrite(target));
    const { before, after } = tally.report();
    // As text, since the table would round them.
    const counts = {
      'rare before': before.rareTokens.toLocaleString('en'),
      'rare after': after.rareTokens.toLocaleString('en'),
    };
    const seconds = (process.cpuUsage().user - began) / 1e6;
    yield {
      case: name,
      peer: 'no rewriting',
      ratio: before.rareTokens / after.rareTokens,
      ...counts,
      'CPU seconds': seconds,
    };
  }
};
