import { carryOn, type Carried } from '../data/documents.js';
import { makeExample } from '../data/example.js';
import { otherSide } from '../model/architecture.js';
import type { Network } from '../model/network.js';
import type { Sentence } from '../model/plugin.js';
import { directionFor } from './inference.js';

/** Each request as the network takes it. In a document, the `target` that is given stands for the translation. */
export function examplesFor(network: Network, requests: readonly Sentence[]) {
  const documents = new Map<string | undefined, Carried>();
  return requests.map((sentence, index) => {
    const { source, document, target: text } = sentence;
    const direction = directionFor(network, sentence);
    const [input, output] = [direction.input, otherSide(direction.input)];
    const sequences = { [input]: network.tokenizers[input].encode(source.trim()) };
    const carried = documents.get(document);
    if (text !== undefined) {
      sequences[output] = network.tokenizers[output].encode(text.trim());
      if (document !== undefined) documents.set(document, carryOn(network.plugins, input, carried, sentence, { text }));
    }
    return { index, direction, example: makeExample(network, sequences, { sentence, input }, carried) };
  });
}
