// What the heads learn, on synthetic dialogues that no model here was trained on.
import { loadModel, ModelScorer, ModelTranslator } from '@honyaku/core-transformer';
import { generateDialogues } from '@honyaku/corpus';
import { beforeAll, describe, expect, test } from 'vitest';
import { failure } from '../../common/test/support.js';
import { dev, newPath, randomModel, records, run, small } from '../../core-transformer/test/support.js';
import syncSyntax, { canParse, ModelParser } from '../src/index.js';

const held = generateDialogues({ dialogues: 40, seed: 3 });
const techniques = [syncSyntax];
const withOptions = (options) => [{ ...syncSyntax, create: (setup) => syncSyntax.create({ ...setup, options }) }];
const using = (options) => withOptions(syncSyntax.options.parse(options));
const only = (pairs, ...names) =>
  pairs.map((pair) => ({ ...pair, fields: Object.fromEntries(names.map((name) => [name, pair.fields[name]])) }));
const metricsOf = ({ dev }) => Object.values(dev.directions)[0].metrics;

describe('a model that was trained on parses', () => {
  let trained, model;
  beforeAll(async () => {
    trained = await run({
      techniques,
      data: { train: records, dev: held },
      model: { ...small, width: 32, feedForward: 64, encoderLayers: 2, decoderLayers: 2 },
      preparation: { source: ['mecab'] },
      training: { maxSteps: 100, batchTokens: 384, learningRate: 0.02, dropout: 0, validateEvery: 200 },
    });
    model = await loadModel(trained.out, { techniques });
  });

  test('finds over 90% of the gold arcs on both sides, and says so at each validation', () => {
    expect(metricsOf(trained)['encoder UAS']).toBeGreaterThan(90);
    expect(metricsOf(trained)['decoder UAS']).toBeGreaterThan(90);
    const words = held.flatMap(({ fields }) => fields.targetTree.map(({ head }, word) => head <= word));
    expect(metricsOf(trained)['decoder coverage']).toBeCloseTo((100 * words.filter(Boolean).length) / words.length);
    expect(trained.ofType('validation')[0].directions['source-target'].metrics).toEqual(metricsOf(trained));
  });

  test('gives those same trees after it is loaded', async () => {
    const parser = new ModelParser(model, {}, { threads: 1 });
    const trees = await parser.parse(held.map(({ source, fields }) => ({ source, words: fields.sourceTree })));
    const hits = held.flatMap(({ fields }, i) =>
      fields.sourceTree.map(({ head }, word) => head === trees[i][word].head),
    );
    expect((100 * hits.filter(Boolean).length) / hits.length).toBeCloseTo(metricsOf(trained)['encoder UAS']);
    expect((await parser.parse(['', ' 私は 行く '])).map((arcs) => arcs.map(({ text }) => text))).toEqual([
      [],
      ['私は', '行く'],
    ]);
    const outside = parser.parse([{ source: '私', words: [{ start: 0, end: 2 }] }]);
    await expect(outside).rejects.toThrow(failure('input', /do not lie in "私"/));
    await parser.dispose();
  });

  test('translates with no parse, and search runs the heads that training did', async () => {
    const sources = held.slice(0, 12).map(({ source }) => source);
    const translate = (requests, search) =>
      new ModelTranslator(model, { lengthPenalty: 0, ...search }, { threads: 1 }).translate(requests);
    const translations = await translate(sources);
    const scorer = new ModelScorer(model, { threads: 1 });
    const scores = await scorer.score(sources.map((source, i) => ({ source, target: translations[i].text })));
    scores.forEach(({ logProbability }, i) => expect(logProbability).toBeCloseTo(translations[i].score, 3));
    expect(await translate(sources.slice(0, 1))).toEqual(translations.slice(0, 1));
    const rounded = await translate(sources, { int8: true });
    expect(rounded.filter(({ text }, i) => text === translations[i].text).length).toBeGreaterThan(9);
  });

  test('can be fine-tuned on text with no parses', async () => {
    const data = { train: only(records.slice(0, 50)), dev: only(dev) };
    const tuned = await run({ techniques, from: trained.out, data, training: { maxSteps: 1 } });
    expect(tuned.ofType('step')[0].losses).toMatchObject({ sourceDependency: 0, targetDependency: 0 });
    expect(metricsOf(tuned)).toBeUndefined();
  });
});

test('a corpus that is parsed in part and on one side trains, and its run keeps the score', async () => {
  const train = [...only(records.slice(0, 100), 'sourceTree'), ...only(records.slice(100, 200))];
  const given = { techniques, data: { train, dev: only(dev.slice(0, 2), 'sourceTree') }, out: newPath() };
  given.training = { maxSteps: 1, optimizer: 'adamw' };
  const whole = await run(given);
  const { sourceDependency, targetDependency, synchrony } = whole.ofType('step')[0].losses;
  expect([sourceDependency > 0, targetDependency, synchrony > 0]).toEqual([true, 0, true]);
  expect(Object.keys(metricsOf(whole))).toEqual(['encoder UAS']);
  expect((await run(given)).dev).toEqual(whole.dev);
});

test('the options choose the terms and their weights', () => {
  const weightsOf = (options) =>
    Object.entries(randomModel({}, using(options)).network.losses).map(([name, { weight = 1 }]) => `${name} ${weight}`);
  expect(weightsOf({ method: 'dependency', sourceWeight: 2, targetWeight: 0 })).toEqual([
    'translation 1',
    'sourceDependency 2',
  ]);
  expect(weightsOf({ synchronyWeight: 10 }).slice(2)).toEqual(['targetDependency 0.5', 'synchrony 10']);
  expect(() => using({ method: 'dependency', synchronyWeight: 1 })).toThrow(/synchronyWeight/);
  for (const key of ['layer', 'crossLayer'])
    expect(() => weightsOf({ [key]: 2 })).toThrow(failure('option', new RegExp(`${key}: there is no layer 2`)));
});

test('weights that leave the parses unread are refused, and the synchronous loss alone needs none', async () => {
  const neither = { sourceWeight: 0, targetWeight: 0 };
  const learn = (options, pairs) => syncSyntax.learn(syncSyntax.options.parse(options), pairs);
  expect(() => using({ method: 'dependency', ...neither })).toThrow(/no head learns to parse/);
  await expect(learn({ sourceWeight: 0 }, only(dev, 'sourceTree'))).rejects.toThrow(
    failure('option', /sourceWeight: it is 0, and only the source has parses/),
  );
  expect(await learn(neither, only(dev))).toEqual({});
});

test('no parses, a wrong one, and a model with no parser are each refused', async () => {
  const trainOn = (train) => run({ techniques, data: { train, dev } });
  await expect(trainOn(only(records))).rejects.toThrow(failure('input', /no training pair with a parse/));
  const word = (start, head) => ({ start, end: start + 1, head });
  for (const sourceTree of ['[]', [word(0, 1), word(1, 0)], [word(0, 5)], [word(9, -1)], [word(1, -1), word(0, 0)]]) {
    const wrong = trainOn([{ source: 'ab', target: 'c', fields: { sourceTree } }]);
    await expect(wrong).rejects.toThrow(failure('input', /sourceTree is no tree over "ab"/));
  }
  expect(canParse(randomModel())).toBe(false);
  expect(() => new ModelParser(randomModel())).toThrow(failure('option', /no head that parses/));
});
