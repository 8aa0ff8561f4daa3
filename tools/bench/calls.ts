import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { corpusBleu } from '@honyaku/bleu';
import { ModelScorer, ModelTranslator, presets } from '@honyaku/core-transformer';
import { readParallel, type ParallelRecord } from '@honyaku/corpus';
import { openMaskedModel, WordParaphraser } from '@honyaku/paraphrase';
import { loadPretrained } from '@honyaku/pretrained';
import { fromSystems, rerank } from '@honyaku/reranker';
import { loadSegmenter, splitSentences } from '@honyaku/segment';
import { learnBpe } from '@honyaku/subword';
import { learnTags, textTagger } from '@honyaku/tagger';
import { mbert, repository } from '../test-support.js';
import { writeParallel } from './corpora.js';
import { growth, reworded, samplePairs, SIZES } from './sizes.js';
import { isChosen, type Benchmark } from './table.js';
import { randomModel } from './translate-models.js';

type Call = (pairs: ParallelRecord[]) => unknown;

const sources = (pairs: ParallelRecord[]) => pairs.map(({ source }) => source);
const targets = (pairs: ParallelRecord[]) => pairs.map(({ target }) => target);
const others = (pairs: ParallelRecord[]) => targets(reworded(pairs));

/** Each package's main call, with its model loaded. The plug-ins are in `techniques`, and the engine in `train`. */
export const benchmark: Benchmark = async function* (filter, folder) {
  const all = await samplePairs();
  const segmenter = await loadSegmenter();
  const tokenizer = learnBpe([...sources(all), ...targets(all)], { size: 4000 });
  const model = randomModel(presets.tiny, tokenizer);
  const files = new Map(SIZES.map((size) => [size, writeParallel(join(folder, `${size}`), all.slice(0, size))]));
  await using opened = new AsyncDisposableStack();
  const kept = <Model extends { dispose(): Promise<unknown> }>(model: Model) =>
    opened.adopt(model, async () => void (await model.dispose()));

  /** The share of the input that each takes, and how to get it ready. */
  const calls: Record<string, [number, () => Call | Promise<Call>]> = {
    'segment: split': [1, () => (pairs) => sources(pairs).map((line) => segmenter.split(line))],
    'segment: splitSentences': [1, () => (pairs) => splitSentences(sources(pairs).join(''))],
    'subword: learnBpe': [1, () => (pairs) => learnBpe(sources(pairs), { size: 4000 })],
    'subword: encode': [1, () => (pairs) => sources(pairs).map((line) => tokenizer.encode(line))],
    'corpus: readParallel': [1, () => (pairs) => readParallel(files.get(pairs.length)!)],
    'bleu: corpusBleu': [1, () => (pairs) => corpusBleu(others(pairs), [targets(pairs)])],
    'tagger: learnTags, textTagger': [
      1,
      () => async (pairs) => {
        const records = pairs.map((pair, index) => ({ ...pair, fields: { style: `${index % 3}` } }));
        return records.map(textTagger(await learnTags(records, { facets: ['style'] })));
      },
    ],
    'reranker: rerank': [
      1,
      () => (pairs) => {
        const systems = [targets, others, sources].map((side) => ({ name: side.name, lines: side(pairs) }));
        return rerank(fromSystems(sources(pairs), systems), { by: 'chrf' });
      },
    ],
    'core-transformer: translate': [
      1 / 20,
      () => {
        const translator = kept(new ModelTranslator(model, { minLength: 20, maxLength: 20 }));
        return (pairs) => translator.translate(sources(pairs));
      },
    ],
    'core-transformer: score': [
      1 / 20,
      () => {
        const scorer = kept(new ModelScorer(model));
        return (pairs) => scorer.score(pairs);
      },
    ],
    'pretrained: translate': [
      1 / 200,
      async () => {
        execFileSync('tar', ['-xzf', join(repository, 'packages/pretrained/test/models.tar.gz'), '-C', folder]);
        const toy = kept(await loadPretrained(join(folder, 'm2m100'), { languages: 'en-ja', maxLength: 20 }));
        return (pairs) => toy.translate(targets(pairs).map((line) => line.slice(0, 40)));
      },
    ],
    'paraphrase: paraphrase': [
      1 / 1000,
      async () => {
        const paraphraser = new WordParaphraser(kept(await openMaskedModel(mbert)));
        return (pairs) => paraphraser.paraphrase(sources(pairs), 10);
      },
    ],
  };

  for (const [name, [share, prepare]] of Object.entries(calls).filter(([name]) => isChosen(name, filter))) {
    const call = await prepare();
    const timings = [];
    // The first only warms up.
    for (const size of [SIZES[0], ...SIZES]) {
      const pairs = all.slice(0, Math.ceil(size * share));
      const began = performance.now();
      await call(pairs);
      timings.push({ lines: pairs.length, seconds: (performance.now() - began) / 1000 });
    }
    yield growth(name, timings.slice(1));
  }
};
