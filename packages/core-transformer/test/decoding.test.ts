// The ways to make search fast. Untrained models suit them: their beams branch and die all the time.
import { mkdirSync } from 'node:fs';
import { Random } from '@honyaku/common';
import { add, constant, createProgram, expandDims, mapValues, matMul, mul } from '@honyaku/engine';
import { learnBpe } from '@honyaku/subword';
import { InferenceSession } from 'onnxruntime-node';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { hasWebGpu, placementIn } from '../../../tools/test-support.js';
import { batchInputs, BeamSearch, Forward, learnShortlist, makeExample } from '../src/index.js';
import { ModelScorer, ModelTranslator, search } from '../src/index.js';
import { discard } from '../src/search/discard.js';
import { readAhead } from '../src/search/read-ahead.js';
import { setUpSearch } from '../src/search/setup.js';
import { dev, newPath, pluginOf, randomModel, records, tokenizer } from './support.js';

/** With every weight shaken, so that biases and attention matter. */
function shakenModel(shape, seed = 1, techniques = []) {
  const model = randomModel({ decoderLayers: 2, outputBias: true, ...shape }, techniques);
  const random = new Random(seed);
  const size = 1 / Math.sqrt(model.network.shape.width);
  for (const { data } of Object.values(model.weights)) data.forEach((x, i) => (data[i] = x + size * random.normal()));
  return model;
}

const sharpen = pluginOf('sharpen', {
  features: { size: { sequence: 'target', type: 'float' } },
  annotate: (example) => void (example.features.size = example.sequences.source.length / 10),
  embed: (rows, { pass, feature }) =>
    pass.name === 'decode' ? add(rows, expandDims(feature('size').values, 1)) : rows,
  attentionScores: (scores, { queries, keys }) => add(scores, mul(matMul(queries, keys, { transposeB: true }), 0.5)),
});
const [model, other] = [shakenModel({}), shakenModel({ width: 24, heads: 3, decoderLayers: 1 }, 2)];
const plugged = shakenModel({}, 3, [sharpen]);
const wide = shakenModel({ width: 128, heads: 4, feedForward: 512, decoderLayers: 1 });
const widest = shakenModel({ width: 384, heads: 2, decoderLayers: 1 });
const lines = dev.map(({ source }) => source).slice(0, 9);
const shortlist = newPath();
beforeAll(() => learnShortlist(model, records, shortlist));

/** So that no line is split. */
const withRoom = (model) => ({
  ...model,
  lengths: mapValues(model.lengths, () => ({ usual: 500, longest: 500, sentences: 99 })),
});

async function translate(models, options, execution = { threads: 1 }, given = lines) {
  const translator = new ModelTranslator(models, options, execution);
  return translator.translate(given).finally(() => translator.dispose());
}

/** The oracle: it runs each whole prefix through the network as training does, with no cache, and offers every token. */
async function searchPlainly(models, line, beam, maxLength) {
  const programs = models.map(({ network, weights }) =>
    createProgram(
      (inputs) => {
        const forward = new Forward(network, mapValues(weights, constant), inputs);
        return { gains: forward.logProbabilities(forward.pass('decode')) };
      },
      { threads: 1 },
    ),
  );
  const { network } = models[0];
  const every = [...Array(tokenizer.size).keys()];
  async function choicesAfter(target) {
    const example = makeExample(network, { source: tokenizer.encode(line), target }, { sentence: {}, input: 'source' });
    const outputs = await Promise.all(programs.map((run, i) => run.run(batchInputs(models[i].network, [example]))));
    const last = outputs.map(({ gains }) => gains.data.subarray(-every.length));
    return { tokens: every, gains: every.map((id) => last.reduce((sum, row) => sum + row[id], 0) / last.length) };
  }
  let prefixes;
  const step = ({ tokens, parents }) => {
    prefixes = prefixes ? [...tokens].map((token, row) => [...prefixes[parents[row]], token]) : [[]];
    return Promise.all(prefixes.map(choicesAfter));
  };
  const { vocabulary } = await setUpSearch(models, network.directions[0], { rows: beam }, {});
  const strategy = new BeamSearch(beam, tokenizer.eosId, 1);
  await search({ step }, vocabulary, beam, [{ strategy, maxLength }]);
  return {
    text: tokenizer.decode(strategy.finished[0].ids).trim(),
    score: expect.closeTo(strategy.finished[0].score, 4),
  };
}

test.each([
  ['one model', [model], 1],
  ['one model', [model], 5],
  ['a model with hooks', [plugged], 1],
  ['a model with hooks', [plugged], 3],
  ['an ensemble of two shapes', [model, other], 3],
])('%s finds with its caches what a plain search finds (case %$)', async (_, models, beam) => {
  const found = await translate(models, { beam, maxLength: 20 });
  for (const index of [0, 8]) expect(found[index]).toMatchObject(await searchPlainly(models, lines[index], beam, 20));
});

test.each([
  ['a wide beam', model, { beam: 7, nbest: 3 }],
  ['a long search', model, { beam: 4, minLength: 150 }],
  ['very wide heads', widest, { beam: 5, minLength: 50 }],
  ['a wide model and a shortlist', widest, { beam: 4, maxLength: 8, shortlist }],
  ['the same, greedily', widest, { beam: 1, maxLength: 8, shortlist }],
  ['sampling among the best', model, { sampling: { topK: 5 }, nbest: 2 }],
  ['int8', wide, { beam: 1, int8: true }],
  ['a shortlist', model, { beam: 1, shortlist }],
  ['int8 and a shortlist', wide, { beam: 3, int8: true, shortlist }],
  ['an ensemble with a shortlist', [model, other], { beam: 2, shortlist }],
])('with %s, a result is the same to the last bit whatever is beside it', async (_, models, options) => {
  const translator = new ModelTranslator(models, options, { threads: 2, workers: 0 });
  const alone = await Promise.all(lines.map((line) => translator.translate([line])));
  await translator.dispose();
  expect(await translate(models, options)).toEqual(alone.flat());
});

test.each([{ beam: 1 }, { beam: 4, int8: true, shortlist }])(
  'nor, with %j, do neighbours of very different lengths matter',
  async (options) => {
    const varied = [1, 2, 3, 5, 9, 14, 23, 40].map((count) =>
      records
        .slice(0, count)
        .map(({ source }) => source)
        .join(''),
    );
    const [brief, roomy] = [{ ...options, maxLength: 5 }, withRoom(wide)];
    const translator = new ModelTranslator(roomy, brief, { threads: 1 });
    const alone = await Promise.all(varied.map((line) => translator.translate([line])));
    expect(await translator.translate(varied)).toEqual(alone.flat());
    await translator.dispose();
  },
);

test('int8 and a shortlist each move the scores a little', async () => {
  const scores = async (options) => (await translate(wide, { maxLength: 1, ...options })).map(({ score }) => score);
  const [exact, rounded, listed] = [await scores(), await scores({ int8: true }), await scores({ shortlist })];
  expect(rounded).not.toEqual(exact);
  expect(rounded).toEqual(exact.map((score) => expect.closeTo(score, 0)));
  expect(listed).not.toEqual(exact);
});

test('a shortlist that holds every token gives the probabilities of the whole vocabulary', async () => {
  const options = [{}, { shortlist }].map((rest) => ({ maxLength: 5, ...rest }));
  const roomy = withRoom(model);
  const long = [lines.join('')];
  const [[whole], [listed]] = await Promise.all(options.map((each) => translate(roomy, each, {}, long)));
  // Only the few banned tokens' share is missing.
  expect(listed).toMatchObject({ text: whole.text, score: expect.closeTo(whole.score, 1) });
});

describe('workers', () => {
  test("give the calling thread's results, with a plug-in's hooks and overlapping calls", async () => {
    const options = { beam: 2, nbest: 2, shortlist };
    const translator = new ModelTranslator(plugged, options, { workers: 2 });
    const found = await Promise.all([translator.translate(lines), translator.translate(lines.slice(0, 1))]);
    await translator.dispose();
    const expected = await translate(plugged, options);
    expect(found).toEqual([expected, expected.slice(0, 1)]);
  });

  test("pass on a plug-in's mistake", async () => {
    const peeking = randomModel({}, [pluginOf('peek', { embed: (rows) => (rows.dataSync(), rows) })]);
    await expect(translate(peeking, {}, { workers: 1 })).rejects.toThrow(/no values while it is being compiled/);
  });
});

test('reading ahead keeps the order, its limit, and the results before a fault', async () => {
  let taken = 0;
  function* items() {
    while (taken < 5) yield taken++;
    throw new Error('fault');
  }
  const later = (item) => new Promise((resolve) => setTimeout(resolve, 10 - 2 * item, item));
  const seen = [];
  const reading = async () => {
    for await (const item of readAhead(items(), 2, later)) seen.push([item, taken - item <= 2]);
  };
  await expect(reading()).rejects.toThrow('fault');
  expect(seen).toEqual([0, 1, 2, 3, 4].map((item) => [item, true]));
});

test('a discarded output is freed at once', () => {
  const output = new Float32Array(2 ** 16);
  discard(output.subarray(5));
  expect(output.length).toBe(0);
});

test('what cannot work is refused', async () => {
  const letters = learnBpe(['a b c'], { size: 300 });
  const stranger = randomModel({}, [], { source: letters, target: letters });
  await expect(translate([model, stranger])).rejects.toThrow(/Model 2 of the ensemble has another vocabulary/);
  await expect(translate([model, plugged])).rejects.toThrow(/another set of plug-ins/);
  await expect(translate(stranger, { shortlist })).rejects.toThrow(/made for another model/);
  await expect(translate(model, { shortlist: newPath() })).rejects.toThrow(/has no shortlist.json; make one/);
  await expect(translate(model, { int8: true }, { device: 'webgpu' })).rejects.toThrow(/cannot run int8/);
});

const near = (translations) => translations.map(({ text, score }) => ({ text, score: expect.closeTo(score, 3) }));

test.each([{ beam: 1 }, { beam: 2, shortlist }])('eagerly, %j translates as compiled', async (given) => {
  const [options, few] = [{ maxLength: 6, ...given }, lines.slice(0, 2)];
  expect(await translate(plugged, options, { eager: true }, few)).toMatchObject(
    near(await translate(plugged, options, {}, few)),
  );
});

describe.runIf(hasWebGpu())('on WebGPU', () => {
  // The limits differ with the sentences' lengths, so sentences leave the batch at different steps.
  const brief = { ...model, lengths: { ...model.lengths, target: { usual: 1 } } };
  const few = ['私', 'はい。', 'a'];

  test.each([{ beam: 1 }, { beam: 3, shortlist }])('%j translates as on the CPU', async (options) => {
    const profile = newPath();
    mkdirSync(profile);
    const run = vi.spyOn(InferenceSession.prototype, 'run');
    const found = await translate(brief, options, { device: 'webgpu', profile }, few);
    const outputs = run.mock.settledResults.flatMap(({ value }) => Object.entries(value));
    run.mockRestore();
    const downloaded = outputs.filter(([, { location }]) => location === 'cpu').map(([name]) => name);
    expect(new Set([...downloaded, 'output:tokens'])).toEqual(new Set(['output:gains', 'output:tokens']));
    expect(found).toMatchObject(near(await translate(brief, options, {}, few)));
    expect(placementIn(profile)).toMatchObject({ onDevice: expect.toSatisfy((nodes) => nodes > 0), fallbacks: [] });
  });

  test('scores are those of the CPU', async () => {
    const score = (execution) => new ModelScorer(model, execution).score(dev.slice(0, 3));
    const [found, expected] = [await score({ device: 'webgpu' }), await score({})];
    expect(found).toEqual(
      expected.map((each) => ({ ...each, logProbability: expect.closeTo(each.logProbability, 2) })),
    );
  });
});
