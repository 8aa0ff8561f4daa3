import { Readable } from 'node:stream';
import { makeExample, type Keep, type Network } from '@honyaku/core-transformer';
import type { ParallelRecord } from '@honyaku/corpus';
import syncSyntax from '@honyaku/syncsyntax';
import { corpora } from './corpora.js';
import { isChosen, median, type Benchmark } from './table.js';
import { BATCHES, between, clock, ratios, translating, withTechnique } from './techniques-runners.js';
import { recordsOf, secondsOf, trainingOn, type Runner } from './techniques-runners.js';
import { prepareCase, type Case } from './train-case.js';

const VOCABULARIES = { tanaka: 4000, kyoto: 8000 };
/** The longest is near the most that a model takes. */
const LENGTHS = [12, 50, 200, 800];
const WORDS_IN_ROUND = 16_000;

const keepNothing: Keep = (_, __, make) => make();
const repeatable = (records: ParallelRecord[]): AsyncIterable<ParallelRecord> => ({
  [Symbol.asyncIterator]: () => Readable.from(records)[Symbol.asyncIterator](),
});

async function withGrammar(plain: Case): Promise<Case> {
  const options = syncSyntax.options.parse({ method: 'distance' });
  const files = await syncSyntax.learn!(options, repeatable(recordsOf(plain)));
  return withTechnique(plain, { technique: syncSyntax, options, files });
}

/** As in `train`, the distances were found before the first step. */
async function training(model: Case): Promise<Runner> {
  const { plugins, tokenizers } = model.network;
  const records = recordsOf(model);
  const study = plugins[0]?.study?.(repeatable(records), tokenizers, keepNothing);
  const studied: unknown[] = [];
  while (study && studied.length < records.length) studied.push((await study.next()).value);
  return trainingOn(model, records, studied);
}

/** All that the method adds to a request: finding its words, parsing them, and carrying the distances to its pieces. */
function parsing(network: Network, words: string[], length: number): Runner {
  const lines = Array.from({ length: Math.floor(WORDS_IN_ROUND / length) }, (_, line) => {
    const source = words.slice(line * length, (line + 1) * length).join(' ');
    return { source, ids: network.tokenizers.source.encode(source) };
  });
  function round() {
    const start = clock();
    for (const { source, ids } of lines)
      makeExample(network, { source: ids }, { sentence: { source }, input: 'source' });
    return Promise.resolve({ seconds: between(start, clock()), tokens: 0 });
  }
  return { round, dispose: () => Promise.resolve() };
}

/** Steps and sentences a second with distances, parsing included, as a share of the plain model's. */
export const grammarCases: Benchmark = async function* (filter) {
  for (const corpus of ['tanaka', 'kyoto'] as const) {
    const [train, translate, parse] = ['training', 'translating', 'parsing'].map(
      (work) => `grammar, ${work} on ${corpus}`,
    );
    const parses = corpus === 'tanaka' && isChosen(parse, filter);
    if (!isChosen(train, filter) && !isChosen(translate, filter) && !parses) continue;
    const records = (await corpora[corpus]()).slice(0, 15_000);
    const plain = prepareCase(records, 'tiny', VOCABULARIES[corpus], BATCHES);
    const ours = await withGrammar(plain);
    if (isChosen(train, filter)) {
      const [theirs, own] = await secondsOf([await training(plain), await training(ours)]);
      yield { case: train, ...ratios(theirs, own) };
    }
    if (isChosen(translate, filter)) {
      const [theirs, own] = await secondsOf([translating(plain, records), translating(ours, records)]);
      yield { case: translate, ...ratios(theirs, own) };
    }
    if (!parses) continue;
    const words = records.flatMap(({ source }) => source.split(' '));
    const seconds = await secondsOf(LENGTHS.map((length) => parsing(ours.network, words, length)));
    for (const [i, length] of LENGTHS.entries()) {
      const each = median(seconds[i].map(([, cpu]) => cpu)) / Math.floor(WORDS_IN_ROUND / length);
      const peer = `as many words, ${LENGTHS[0]} a line`;
      yield {
        case: `${parse}, ${length} words`,
        ...ratios(seconds[0], seconds[i]),
        peer,
        'CPU ms a line': 1000 * each,
      };
    }
  }
};
