import { Readable } from 'node:stream';
import { createNetwork, initialWeights, makeExample, ModelTranslator, type Example } from '@honyaku/core-transformer';
import type { ParallelRecord } from '@honyaku/corpus';
import tagger, { taggerSchema } from '@honyaku/tagger';
import { corpora } from './corpora.js';
import { isChosen, median, type Benchmark } from './table.js';
import { contextCases } from './techniques-context.js';
import { prepareCase, stepOptions, timedSteps, type Case } from './train-case.js';

const ROUNDS = 7;
const STEPS_IN_ROUND = 4;
const SENTENCES = 200;
/** Random weights would stop at any length, so every translation gets this one. */
const OUTPUT = 16;
const FACETS = ['source', 'target', 'origin', 'noise'];
const cases = [
  { corpus: 'tanaka', vocabulary: 4000, tags: 1 },
  { corpus: 'kyoto', vocabulary: 8000, tags: 4 },
] as const;

/** One model's work. A round gives its seconds, and its tokens on both sides, tags included. */
interface Runner {
  round(index: number): Promise<{ seconds: number; tokens: number }>;
  dispose(): Promise<unknown>;
}

async function withTags(plain: Case, count: number): Promise<Case> {
  const options = taggerSchema.parse({ facets: FACETS.slice(0, count) });
  const pairs = ['a', 'b'].map((value) => ({
    source: '-',
    target: '-',
    fields: Object.fromEntries(FACETS.map((facet) => [facet, value])),
  }));
  const files = await tagger.learn!(options, Readable.from(pairs));
  const network = createNetwork({ ...plain.network, techniques: [{ technique: tagger, options, files }] });
  return { ...plain, network, weights: initialWeights(network.parameters, 1) };
}

const annotated = ({ network }: Case, sequences: Example['sequences']) =>
  makeExample(network, sequences, { sentence: { source: '' }, input: 'source' });

const tokensIn = (examples: Example[]) =>
  examples
    .flatMap(({ sequences, prefixes }) => [...Object.values(sequences), prefixes.source ?? []])
    .reduce((total, { length }) => total + length, 0);

async function training(model: Case): Promise<Runner> {
  const steps = await timedSteps(model, stepOptions);
  async function round(index: number) {
    const began = performance.now();
    const taken = model.batches.slice(index * STEPS_IN_ROUND, (index + 1) * STEPS_IN_ROUND);
    const batches = taken.map((batch) => batch.map(({ sequences }) => annotated(model, sequences)));
    await steps.time(batches);
    return { seconds: (performance.now() - began) / 1000, tokens: tokensIn(batches.flat()) };
  }
  return { round, dispose: steps.dispose };
}

function translating(model: Case, records: ParallelRecord[]): Runner {
  const whole = { usual: 256, longest: 256, sentences: 16 };
  const search = { minLength: OUTPUT, maxLength: OUTPUT };
  const translator = new ModelTranslator({ ...model, lengths: { source: whole, target: whole } }, search);
  async function round(index: number) {
    const sources = records.slice(index * SENTENCES, (index + 1) * SENTENCES).map(({ source }) => source);
    const examples = sources.map((text) => annotated(model, { source: model.network.tokenizers.source.encode(text) }));
    const began = performance.now();
    await translator.translate(sources);
    return { seconds: (performance.now() - began) / 1000, tokens: tokensIn(examples) + OUTPUT * sources.length };
  }
  return { round, dispose: () => translator.dispose() };
}

/** In alternating rounds on the same sentences, of which the first only warms up. */
async function compare(plain: Runner, tagged: Runner) {
  const rounds = [];
  for (let index = 0; index <= ROUNDS; index++) {
    const [theirs, ours] = [await plain.round(index), await tagged.round(index)];
    if (index > 0) rounds.push({ sentences: theirs.seconds / ours.seconds, more: ours.tokens / theirs.tokens });
  }
  await Promise.all([plain.dispose(), tagged.dispose()]);
  return {
    peer: 'the plain model',
    ratio: median(rounds.map(({ sentences, more }) => sentences * more)),
    'ratio by sentences': median(rounds.map(({ sentences }) => sentences)),
  };
}

/** Tokens a second with tags, as a share of the plain model's; then the same for context. */
export const benchmark: Benchmark = async function* (filter, folder) {
  for (const { corpus, vocabulary, tags } of cases) {
    const [train, translate] = ['training', 'translating'].map((work) => `tags, ${tags} on ${corpus}, ${work}`);
    if (!isChosen(train, filter) && !isChosen(translate, filter)) continue;
    const records = (await corpora[corpus]()).slice(0, 15_000);
    const plain = prepareCase(records, 'tiny', vocabulary, (ROUNDS + 1) * STEPS_IN_ROUND);
    const tagged = await withTags(plain, tags);
    if (isChosen(train, filter))
      yield { case: train, ...(await compare(await training(plain), await training(tagged))) };
    if (isChosen(translate, filter))
      yield { case: translate, ...(await compare(translating(plain, records), translating(tagged, records))) };
  }
  yield* contextCases(filter, folder);
};
