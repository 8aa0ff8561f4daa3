import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { exportOnnx, learnShortlist, loadModel, ModelScorer, ModelTranslator } from '@honyaku/core-transformer';
import { generateDialogues } from '@honyaku/corpus';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { ForcedPass } from '../../core-transformer/src/search/forced-pass.js';
import { Rescorer } from '../../core-transformer/src/search/rescorer.js';
import { dev, examplesOf, newPath, run, small } from '../../core-transformer/test/support.js';
import { networkWith, techniques, translate, untrained } from './support.js';

const trainWith = (options, given) =>
  run({
    languages: 'ja-en',
    data: { train: plain(40, 1), dev: dev.slice(0, 1) },
    techniques,
    configured: { 'dual-recon': options },
    ...given,
  });

/** Pairs of one register and domain with their subjects stated, in which each side fixes the other. */
const plain = (dialogues, seed) =>
  generateDialogues({ dialogues, seed }).flatMap(({ source, target, fields }) =>
    fields.politeness === 'polite' && fields.domain === dev[0].fields.domain && !fields.subjectDropped
      ? { source, target }
      : [],
  );
const reversed = (pairs) => pairs.map(({ source, target }) => ({ source: target, target: source, direction: 'en-ja' }));

describe('one dual model of the synthetic dialogues', () => {
  const train = plain(2000, 1);
  const seen = new Set(train.map(({ source }) => source));
  const held = plain(300, 2)
    .filter(({ source }) => !seen.has(source))
    .slice(0, 40);
  const bothWays = [...held, ...reversed(held)];
  const requests = bothWays.map(({ source, direction }) => ({ source, direction }));
  let trained, model;
  beforeAll(async () => {
    const training = { maxSteps: 250, dropout: 0, learningRate: 0.02, validateEvery: 250 };
    const shape = { ...small, width: 32, heads: 4, feedForward: 64 };
    trained = await trainWith({}, { data: { train, dev: held.slice(0, 10) }, model: shape, training });
    model = await loadModel(trained.out, { techniques });
  });

  async function expectRight(models, search) {
    const right = (await translate(models, requests, search)).map(({ text }, i) => text === bothWays[i].target);
    for (const half of [right.slice(0, 40), right.slice(40)])
      expect(half.filter(Boolean).length / 40).toBeGreaterThan(0.85);
  }

  test('translates held-out sentences both ways, and validates both ways', async () => {
    await expectRight(model, {});
    expect(trained.dev.directions).toMatchObject({ 'ja-en': { tokenizer: '13a' }, 'en-ja': { tokenizer: 'ja-mecab' } });
    expect(trained.dev.bleu).toBeGreaterThan(85);
  });

  test('starts reconstruction after 60% of the steps, and learns it', () => {
    const losses = trained.ofType('step').map((event) => event.losses);
    for (const term of ['reconstruction', 'reverseReconstruction']) {
      expect(losses.findIndex((each) => term in each)).toBe(150);
      expect(losses.at(-1)[term]).toBeLessThan(losses[150][term] / 2);
    }
  });

  test('is saved with one stack for each language, which both roles read', async () => {
    expect([...new Set(Object.keys(model.weights).map((name) => name.split('.')[0]))].sort()).toEqual([
      'decoder',
      'embedding',
      'encoder',
    ]);
    const name = 'encoder.0.self.value.weight';
    const { data, shape } = model.weights[name];
    const changed = { ...model, weights: { ...model.weights, [name]: { shape, data: data.map((value) => -value) } } };
    const [before, after] = await Promise.all(
      [model, changed].map((each) => new ModelScorer(each, { threads: 1 }).score([bothWays[0], bothWays[40]])),
    );
    for (const way of [0, 1]) expect(after[way].logProbability).toBeLessThan(before[way].logProbability - 1);
  });

  test('does so with int8 and a shortlist, and as a rescored ensemble', async () => {
    await learnShortlist(model, train.slice(0, 500), trained.out);
    await expectRight(model, { int8: true, shortlist: trained.out, beam: 2 });
    await expectRight([model, model], { rescoring: {}, beam: 2 });
  });

  test('is exported one direction at a time', async () => {
    const out = newPath();
    await exportOnnx(model, out, { direction: 'en-ja' });
    expect(JSON.parse(readFileSync(join(out, 'settings.json'), 'utf8')).direction).toBe('en-ja');
    const [encoder, decoder] = ['encoder', 'decoder'].map((name) => readFileSync(join(out, `${name}.onnx`)));
    const holds = (file, name) => file.includes(Buffer.from(model.weights[name].data.slice(0, 8).buffer));
    expect([holds(encoder, 'decoder.0.self.value.bias'), holds(decoder, 'encoder.0.self.value.bias')]).toEqual([
      true,
      true,
    ]);
  });

  test.each([0, 1])('rescores by translation plus weighted reconstruction, at length penalty %i', async (power) => {
    const search = { nbest: 3, lengthPenalty: power, rescoring: { weight: 0.5 } };
    const [best, ...rest] = await translate(model, requests.slice(40, 45), search);
    const scores = [best, ...best.alternatives].map(({ score }) => score);
    expect(scores).toEqual(scores.toSorted((a, b) => b - a));
    expect(await translate(model, [requests[44]], search)).toEqual(rest.slice(-1));

    const pair = { source: best.text, target: requests[40].source };
    const terms = await Promise.all(
      ['reverseDecode', 'reverseReconstruct'].map(async (pass) => {
        const [{ logProbability, tokens }] = await new ForcedPass(model, pass, {}).score(
          examplesOf(model.network, [pair]),
        );
        return logProbability / tokens ** power;
      }),
    );
    expect(best.score).toBeCloseTo(terms[0] + 0.5 * terms[1], 4);
  });

  test('cannot be fine-tuned on pairs that are the other way round', async () => {
    await expect(trainWith({}, { from: trained.out, languages: 'en-ja' })).rejects.toThrow(/give the corpus as ja-en/);
  });
});

test('−2.0 with a reconstruction of −6.0 loses to −2.6 with −3.0', async () => {
  const model = untrained(networkWith({}));
  const spy = vi.spyOn(ForcedPass.prototype, 'score');
  onTestFinished(() => spy.mockRestore());
  spy.mockResolvedValue([-6, -3].map((logProbability) => ({ logProbability, tokens: 4 })));
  const paths = [-2, -2.6].map((score, id) => ({ ids: [id], logProbability: score, score }));
  const rescorer = new Rescorer([model], model.network.directions[0], { lengthPenalty: 0, rescoring: {} }, {});
  await rescorer.rescore(new Map([[{ example: { sequences: {} } }, paths]]));
  expect(paths).toMatchObject([
    { ids: [1], score: -5.6 },
    { ids: [0], score: -8 },
  ]);
});

test.each([
  [{ reconstruction: 'none' }, {}, /nothing to rescore/],
  [{}, { beam: 1 }, /only one translation/],
  [{}, { sampling: {} }, /only one translation/],
])('rescoring is refused for %j with %j', (options, search, message) => {
  expect(() => new ModelTranslator(untrained(networkWith(options)), { ...search, rescoring: {} })).toThrow(message);
});

test('a run that is stopped just before the switch ends with the same bytes', async () => {
  const given = { training: { maxSteps: 5, validateEvery: 5, optimizer: 'adamw' } };
  const whole = await trainWith({}, given);
  const out = newPath();
  expect(await trainWith({}, { ...given, out, abortAfter: 3 })).toMatchObject({ steps: 3 });
  expect((await trainWith({}, { ...given, out })).bytes.equals(whole.bytes)).toBe(true);
});
