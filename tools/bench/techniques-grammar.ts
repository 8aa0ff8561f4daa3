import { Readable } from 'node:stream';
import { makeExample, type Keep, type Network } from '@honyaku/core-transformer';
import type { ParallelRecord } from '@honyaku/corpus';
import syncSyntax from '@honyaku/syncsyntax';
import { corpora } from './corpora.js';
import { isChosen, median, type Benchmark } from './table.js';
import { BATCHES, between, clock, race, ratios, translating, withTechnique } from './techniques-runners.js';
import { STEPS_IN_ROUND, type Runner } from './techniques-runners.js';
import { prepareCase, stepOptions, timedSteps, type Case } from './train-case.js';

const VOCABULARIES = { tanaka: 4000, kyoto: 8000 };
/** The longest is near the most that a model takes. */
const LENGTHS = [12, 50, 200, 800];
const WORDS_IN_ROUND = 16_000;

const keepNothing: Keep = (_, __, make) => make();
const repeatable = (records: ParallelRecord[]): AsyncIterable<ParallelRecord> => ({
  [Symbol.asyncIterator]: () => Readable.from(records)[Symbol.asyncIterator](),
});

/** The pairs of a case's batches, as text. */
const recordsOf = ({ batches, network: { tokenizers } }: Case) =>
  batches
    .flat()
    .map(({ sequences }) => ({
      source: tokenizers.source.decode(sequences.source),
      target: tokenizers.target.decode(sequences.target),
    }));

async function withGrammar(plain: Case): Promise<Case> {
  const options = syncSyntax.options.parse({ method: 'distance' });
  const files = await syncSyntax.learn!(options, repeatable(recordsOf(plain)));
  return withTechnique(plain, { technique: syncSyntax, options, files });
}

/** Steps with Muon, the default. As in `train`, the distances were found before, and are read from JSON at each step. */
async function training(model: Case): Promise<Runner> {
  const { network, batches } = model;
  const records = recordsOf(model);
  const study = network.plugins[0]?.study?.(repeatable(records), network.tokenizers, keepNothing);
  const stored = new Map<unknown, string>();
  for (const [i, example] of study ? batches.flat().entries() : [])
    stored.set(example, JSON.stringify([records[i], (await study!.next()).value]));
  const steps = await timedSteps(model, { ...stepOptions, optimizer: 'muon' });
  async function round(index: number) {
    const start = clock();
    const taken = batches.slice(index * STEPS_IN_ROUND, (index + 1) * STEPS_IN_ROUND).map((batch) =>
      batch.map((example) => {
        if (!study) return example;
        const [sentence, studied] = JSON.parse(stored.get(example)!) as [ParallelRecord, unknown];
        return makeExample(network, example.sequences, { sentence, input: 'source' }, [], [studied]);
      }),
    );
    await steps.time(taken);
    return { seconds: between(start, clock()), tokens: 0 };
  }
  return { round, dispose: steps.dispose };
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

const secondsOf = async (runners: Runner[]) =>
  (await race(runners)).map((rounds) => rounds.map(({ seconds }) => seconds));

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
