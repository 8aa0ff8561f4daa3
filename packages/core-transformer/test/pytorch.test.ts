import { Random } from '@honyaku/common';
import { learnBpe } from '@honyaku/subword';
import { beforeAll, describe, expect, test } from 'vitest';
import { askOracle, hasPython } from '../../../tools/test-support.js';
import { presets } from '../src/index.js';
import { takeGroup } from '../src/named-groups.js';
import { MUON } from '../src/optimizer/muon.js';
import { readSafetensors, writeSafetensors } from '../src/storage/safetensors.js';
import {
  examplesOf,
  newPath,
  randomModel,
  records,
  relativeError,
  stepOptions,
  stepperFor,
  tokenizer,
} from './support.js';

const marian = { norm: 'post', activation: 'swish', outputBias: true, positions: 'halves', decoderLayers: 2 };
const twoVocabularies = {
  source: tokenizer,
  target: learnBpe(
    records.map(({ target }) => target),
    { size: 400 },
  ),
};
const cases = [
  // Among millions of ReLU inputs, rounding puts a few on the other side of zero, which shows in a small gradient.
  { name: 'the tiny preset on a full batch', model: randomModel(presets.tiny), pairs: 200, relative: 1e-2 },
  { name: 'the same with swish', model: randomModel({ ...presets.tiny, activation: 'swish' }), pairs: 200 },
  { name: "Marian's layout with two vocabularies", model: randomModel(marian, [], twoVocabularies), pairs: 20 },
  { name: 'one sentence, eagerly', model: randomModel(), pairs: 1, eager: true },
  { name: 'AdamW', model: randomModel(), pairs: 20, steps: 5 },
  { name: 'Muon', model: randomModel(), pairs: 20, steps: 3, optimizer: 'muon' },
].map((each) => ({
  steps: 0,
  relative: 1e-4,
  optimizer: 'adamw',
  ...each,
  examples: examplesOf(each.model.network, records.slice(0, each.pairs)),
}));
const rate = 1e-3;

describe.runIf(hasPython())('from the same weights as PyTorch', () => {
  const expected = new Map();
  beforeAll(async () => {
    const random = new Random(1);
    const jobs = [];
    for (const { model, examples, steps, optimizer } of cases) {
      // Zero biases and unit gains would hide mistakes.
      for (const { data } of Object.values(model.weights)) data.forEach((_, i) => (data[i] += 0.05 * random.normal()));
      const [weights, out] = [newPath(), newPath()];
      await writeSafetensors(weights, model.weights);
      const pairs = examples.map(({ sequences }) => sequences);
      jobs.push({
        ...stepOptions,
        optimizer,
        muon: MUON,
        rate,
        steps,
        weights,
        out,
        pairs,
        shape: model.network.shape,
      });
    }
    for (const [index, loss] of askOracle('torch_steps.py', jobs).entries()) {
      expected.set(cases[index].name, { loss, ...(await readSafetensors(jobs[index].out)) });
    }
  });

  test.each(cases.filter(({ steps }) => steps === 0))('the loss and every gradient agree: $name', async (each) => {
    const stepper = await stepperFor(each.model, {}, { eager: each.eager, threads: 2 });
    const { losses, gradients } = await stepper.gradients([each.examples], { step: 1, progress: 0 });
    const { loss, tensors } = expected.get(each.name);
    const wanted = takeGroup(tensors, 'gradients');
    expect(Math.abs(losses.translation - loss)).toBeLessThan(1e-4);
    expect(Object.keys(gradients).sort()).toEqual(Object.keys(wanted).sort());
    for (const [name, { data }] of Object.entries(wanted)) {
      expect(
        data.every((value, i) => Math.abs(value - gradients[name].data[i]) < 1e-4),
        name,
      ).toBe(true);
      expect(relativeError(gradients[name], { data }), name).toBeLessThan(each.relative);
    }
  });

  test.each(cases.filter(({ steps }) => steps > 0))('clipped steps of $name agree', async (each) => {
    const { model, examples, optimizer } = each;
    const stepper = await stepperFor(model, { optimizer });
    for (let step = 1; step <= each.steps; step++) {
      const [result] = await stepper.steps([
        { batches: [examples], moment: { step, update: step, progress: 0, rate } },
      ]);
      expect(result.gradientNorm).toBeGreaterThan(stepOptions.clip);
    }
    const weights = await stepper.weights();
    const wanted = takeGroup(expected.get(each.name).tensors, 'weights');
    for (const [name, { data: start }] of Object.entries(model.weights)) {
      const distance = (a, b) => Math.hypot(...a.map((value, i) => value - b[i]));
      const error = distance(weights[name].data, wanted[name].data) / distance(start, wanted[name].data);
      // PyTorch's Muon orthogonalises in bfloat16.
      expect(error, name).toBeLessThan(optimizer === 'muon' ? 0.1 : 1e-3);
    }
  });
});
