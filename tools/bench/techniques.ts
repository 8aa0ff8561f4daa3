import { Readable } from 'node:stream';
import tagger, { taggerSchema } from '@honyaku/tagger';
import { corpora } from './corpora.js';
import { isChosen, median, type Benchmark } from './table.js';
import { contextCases } from './techniques-context.js';
import { dualCases } from './techniques-dual.js';
import { grammarCases } from './techniques-grammar.js';
import { BATCHES, race, training, translating, withTechnique, type Runner } from './techniques-runners.js';
import { syntaxCases } from './techniques-syntax.js';
import { prepareCase, type Case } from './train-case.js';

const FACETS = ['source', 'target', 'origin', 'noise'];
const cases = [
  { corpus: 'tanaka', vocabulary: 4000, tags: 1 },
  { corpus: 'kyoto', vocabulary: 8000, tags: 4 },
] as const;

async function withTags(plain: Case, count: number): Promise<Case> {
  const options = taggerSchema.parse({ facets: FACETS.slice(0, count) });
  const pairs = ['a', 'b'].map((value) => ({
    source: '-',
    target: '-',
    fields: Object.fromEntries(FACETS.map((facet) => [facet, value])),
  }));
  const files = await tagger.learn!(options, Readable.from(pairs));
  return withTechnique(plain, { technique: tagger, options, files });
}

async function compare(plain: Runner, tagged: Runner) {
  const [theirs, ours] = await race([plain, tagged]);
  const rounds = theirs.map(({ seconds, tokens }, i) => ({
    sentences: seconds[0] / ours[i].seconds[0],
    more: ours[i].tokens / tokens,
  }));
  return {
    peer: 'the plain model',
    ratio: median(rounds.map(({ sentences, more }) => sentences * more)),
    'ratio by sentences': median(rounds.map(({ sentences }) => sentences)),
  };
}

/** Tokens a second with tags, as a share of the plain model's; then the other techniques. */
export const benchmark: Benchmark = async function* (filter, folder) {
  for (const { corpus, vocabulary, tags } of cases) {
    const [train, translate] = ['training', 'translating'].map((work) => `tags, ${tags} on ${corpus}, ${work}`);
    if (!isChosen(train, filter) && !isChosen(translate, filter)) continue;
    const records = (await corpora[corpus]()).slice(0, 15_000);
    const plain = prepareCase(records, 'tiny', vocabulary, BATCHES);
    const tagged = await withTags(plain, tags);
    if (isChosen(train, filter))
      yield { case: train, ...(await compare(await training(plain), await training(tagged))) };
    if (isChosen(translate, filter))
      yield { case: translate, ...(await compare(translating(plain, records), translating(tagged, records))) };
  }
  yield* contextCases(filter, folder);
  yield* dualCases(filter, folder);
  yield* syntaxCases(filter, folder);
  yield* grammarCases(filter, folder);
};
