import { expect, test } from 'vitest';
import { loadModel } from '../src/index.js';
import { trainableParameters } from '../src/training/freeze.js';
import { dev, randomModel, run } from './support.js';

const { network } = randomModel({ encoderLayers: 12, decoderLayers: 2, outputBias: true });

test.each([
  [[], /^$/],
  [['embeddings'], /^embedding\./],
  [['encoder', 'embeddings'], /^(encoder|embedding)\./],
  [['encoder.1'], /^encoder\.1\./],
  [['encoder.2-10'], /^encoder\.([2-9]|10)\./],
  [['*.*.feedForward', 'decoder.*.cross'], /\.(feedForward|cross)\./],
])('freezing %j', (freeze, frozen) => {
  const expected = Object.keys(network.parameters).filter((name) => !frozen.test(name));
  expect(Object.keys(trainableParameters(network, freeze))).toEqual(expected);
});

test('a part that the model lacks is refused, and so is the whole model', () => {
  for (const part of ['encode', 'decoder.2', ''])
    expect(() => trainableParameters(network, [part])).toThrow(/has no part .* encoder.0-11 and decoder.0-1/);
  expect(() => trainableParameters(network, ['encoder', 'decoder', 'embeddings'])).toThrow(/whole model/);
});

test('fine-tuning has defaults of its own, and changes only what is not frozen', async () => {
  const parent = await run({ training: { maxSteps: 2 } });
  const training = { freeze: ['embeddings', 'encoder'], batchTokens: undefined, maxSteps: undefined, maxMinutes: 60 };
  const tuned = await run({ from: parent.out, data: { train: dev, dev }, training });
  expect(tuned.ofType('start')[0].plan).toMatchObject({ optimizer: 'adamw', batchTokens: 1024, maxSteps: 50 });
  const [before, after] = await Promise.all([parent, tuned].map(async ({ out }) => (await loadModel(out)).weights));
  const changed = Object.keys(before).filter((name) => String(before[name].data) !== String(after[name].data));
  expect(changed).toEqual(Object.keys(before).filter((name) => name.startsWith('decoder.')));
}, 120_000);
