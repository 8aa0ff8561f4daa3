import { defineTechnique, z } from '@honyaku/core-transformer';
import { maskedSum, reshape, square, sub } from '@honyaku/engine';

/** A second task for the encoder: from each source token, guess how much longer the translation is than the source. */
export default defineTechnique({
  name: 'length',
  options: z.strictObject({ weight: z.number().min(0).default(0.1) }),

  create: ({ options, shape }) => ({
    parameters: {
      'length.weight': { shape: [1, shape.width], initial: 'zeros' },
      'length.bias': { shape: [1], initial: 'zeros' },
    },

    features: { 'length.ratio': { sequence: 'source', type: 'float' } },

    annotate({ sequences: { source, target }, features }) {
      // There is no target while translating.
      if (target) features['length.ratio'] = Math.log((target.length + 1) / (source.length + 1));
    },

    losses: {
      length: {
        weight: options.weight,
        count: ({ sequences }) => sequences.source.length + 1,
        sum(forward) {
          const { states, feature } = forward.pass('encode'); // [tokens, width]
          const guesses = reshape(forward.dense('length', states), [-1]); // [tokens]
          const { values, present } = feature('length.ratio');
          return maskedSum(square(sub(guesses, values)), present);
        },
      },
    },
  }),
});
