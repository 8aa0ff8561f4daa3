import { createNetwork, initialWeights, ModelTranslator, presets } from '@honyaku/core-transformer';
import { small, tokenizer } from '../../core-transformer/test/support.js';
import dualRecon from '../src/index.js';

export const techniques = [dualRecon];

export const networkWith = (options, shape = small, tokenizers = { source: tokenizer, target: tokenizer }) =>
  createNetwork({
    shape: { ...presets.tiny, ...shape },
    tokenizers,
    languages: 'ja-en',
    techniques: [{ technique: dualRecon, options }],
  });

export function untrained(network, seed = 1) {
  const lengths = { usual: 50, longest: 50, sentences: 1 };
  return { network, weights: initialWeights(network.parameters, seed), lengths: { source: lengths, target: lengths } };
}

export async function translate(models, requests, search = {}) {
  const translator = new ModelTranslator(models, search, { threads: 1 });
  return translator.translate(requests).finally(() => translator.dispose());
}
