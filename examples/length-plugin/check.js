// Checks the plug-in's loss against finite differences, through a small real network. It throws if a gradient is wrong.
import { batchInputs, createNetwork, Forward, initialWeights, makeExample, presets } from '@honyaku/core-transformer';
import { checkGradients } from '@honyaku/engine';
import { learnBpe } from '@honyaku/subword';
import technique from './plugin.js';

const sentences = [
  { source: '猫がいる。', target: 'There is a cat.' },
  { source: 'ありがとうございました。', target: 'Thanks.' },
];
const tokenizer = learnBpe(sentences.flatMap(Object.values), { size: 300 });
const network = createNetwork({
  shape: { ...presets.tiny, width: 16, feedForward: 32, activation: 'swish' },
  tokenizers: { source: tokenizer, target: tokenizer },
  techniques: [{ technique }],
});
const examples = sentences.map((sentence) => {
  const sequences = { source: tokenizer.encode(sentence.source), target: tokenizer.encode(sentence.target) };
  return makeExample(network, sequences, { sentence, input: 'source' });
});

const weights = initialWeights(network.parameters, 1);
// From zeros, no gradient would reach the encoder.
weights['length.weight'].data.forEach((_, index, data) => (data[index] = Math.sin(index)));

const loss = (tensors) => network.losses.length.sum(new Forward(network, tensors, tensors));
const variables = ['length.weight', 'length.bias', 'encoder.0.self.query.weight'];
const errors = await checkGradients(loss, { ...weights, ...batchInputs(network, examples) }, { variables });
console.log('The gradients are right. Relative errors:', errors);
