import { Random } from '@honyaku/common';
import { createNetwork, ModelScorer, presets } from '@honyaku/core-transformer';
import { learnBpe } from '@honyaku/subword';
import { beforeAll, describe, expect, test } from 'vitest';
import { askOracle, hasPython } from '../../../tools/test-support.js';
import { countParameters } from '../../core-transformer/src/model/parameters.js';
import { ForcedPass } from '../../core-transformer/src/search/forced-pass.js';
import { readSafetensors, writeSafetensors } from '../../core-transformer/src/storage/safetensors.js';
import * as core from '../../core-transformer/test/support.js';
import dualRecon, { dualSchema } from '../src/index.js';
import { networkWith, untrained } from './support.js';

const { examplesOf, newPath, records, relativeError, small, stepOptions, stepperFor, tokenizer } = core;

test("at the paper's size, the four rows have its numbers of parameters", () => {
  // The paper gives no vocabulary size. This one makes up its baseline's total.
  const vocabulary = { withReserved: () => ({ size: 29_120 }) };
  const shape = { ...presets.base, feedForward: 1024 };
  const tokenizers = { source: vocabulary, target: vocabulary };
  const [plain, separate, dual, both] = [
    { dual: false, reconstruction: 'none' },
    { dual: false, reconstruction: 'separate' },
    { dual: true, reconstruction: 'none' },
    { dual: true, reconstruction: 'shared' },
  ].map((options) => countParameters(networkWith(options, shape, tokenizers).parameters));
  const { parameters } = createNetwork({ shape, tokenizers });
  const part = (pattern) => countParameters(Object.entries(parameters).flatMap(([n, p]) => (pattern.test(n) ? p : [])));

  expect(plain).toBe(countParameters(parameters));
  expect(separate - plain).toBe(part(/^decoder\./));
  expect(dual - plain).toBe(part(/^decoder\.\d\.(cross|memory)\./));
  expect(both).toBe(dual);
  [46.45, 65.35, 52.7].forEach((millions, row) =>
    expect(Math.abs([plain, separate, dual][row] / 1e6 - millions)).toBeLessThan(0.06),
  );
});

test.each([
  ['ja-en_GB', 'en_GB-ja'],
  ['en-en', 'target-source'],
  [undefined, 'target-source'],
])('the reverse of %s is named %s', (languages, name) => {
  const { directions } = createNetwork({ ...networkWith({}), languages, techniques: [{ technique: dualRecon }] });
  expect(directions[1].name).toBe(name);
});

test.each([
  [{ from: 150_000 }, /dual-recon.from: it is a share of the run/],
  [{ reconstruction: 'none', weight: 2 }, /dual-recon.weight: .* no use for it/],
  [{ reconstruction: true }, /dual-recon.reconstruction/],
])('%j is refused', (options, message) => expect(() => networkWith(options)).toThrow(message));

describe.runIf(hasPython())('from the same weights as PyTorch', () => {
  const pairs = records.slice(0, 12);
  const english = learnBpe(
    records.map(({ target }) => target),
    { size: 400 },
  );
  const cases = [
    { options: { dual: false } },
    { options: { weight: 0.3 }, shape: { encoderLayers: 2 } },
    {
      options: { reconstruction: 'separate' },
      shape: { norm: 'post', outputBias: true },
      tokenizers: { source: tokenizer, target: english },
    },
  ].map(({ options, shape, tokenizers }) => {
    const model = untrained(networkWith(options, { ...small, activation: 'swish', ...shape }, tokenizers));
    return {
      name: JSON.stringify({ ...options, ...shape }),
      options,
      model,
      examples: examplesOf(model.network, pairs),
    };
  });
  const expected = new Map();

  beforeAll(async () => {
    const random = new Random(1);
    const jobs = [];
    for (const { options, model, examples } of cases) {
      // Zero biases and unit gains would hide mistakes.
      for (const { data } of Object.values(model.weights)) data.forEach((_, i) => (data[i] += 0.1 * random.normal()));
      const files = { weights: newPath(), out: newPath() };
      await writeSafetensors(files.weights, model.weights);
      const batch = { pairs: examples.map(({ sequences }) => sequences), labelSmoothing: stepOptions.labelSmoothing };
      jobs.push({ ...dualSchema.parse(options), ...files, ...batch, shape: model.network.shape });
    }
    for (const [index, answer] of askOracle('torch_dual.py', jobs).entries())
      expected.set(cases[index].name, { ...answer, ...(await readSafetensors(jobs[index].out)) });
  });

  test.each(cases)('every loss and gradient agrees: $name', async ({ name, model, examples }) => {
    const stepper = await stepperFor(model, {}, { threads: 1 });
    const { losses, gradients } = await stepper.gradients([examples], { step: 1, progress: 0.9 });
    const wanted = expected.get(name);
    expect(Object.keys(losses).sort()).toEqual(Object.keys(wanted.losses).sort());
    for (const term in losses) expect(Math.abs(losses[term] - wanted.losses[term]), term).toBeLessThan(1e-4);
    expect(Object.keys(gradients).sort()).toEqual(Object.keys(wanted.tensors).sort());
    for (const [weight, gradient] of Object.entries(wanted.tensors))
      expect(relativeError(gradients[weight], gradient), weight).toBeLessThan(1e-4);
  });

  test('so do the scores of the reverse direction and of reconstruction', async () => {
    const { name, model, examples } = cases[2];
    const back = pairs.map(({ source, target }) => ({ source: target, target: source, direction: 'en-ja' }));
    const found = {
      reverseTranslation: await new ModelScorer(model, { threads: 1 }).score(back),
      reconstruction: await new ForcedPass(model, model.network.directions[0].rescoring.pass, {}).score(examples),
    };
    for (const [term, scores] of Object.entries(found)) {
      const wanted = expected.get(name).scores[term].map((score) => expect.closeTo(score, 3));
      expect(scores.map(({ logProbability }) => logProbability)).toEqual(wanted);
    }
  });
});
