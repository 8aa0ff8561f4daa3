import { expect, test } from 'vitest';
import { trainableParameters } from '../src/training/freeze.js';
import { randomModel } from './support.js';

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
