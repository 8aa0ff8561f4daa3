import type { Keep } from '@honyaku/core-transformer';
import type { Method } from '../technique.js';
import { distanceAnnotation } from './annotation.js';
import { distanceEmbedding } from './embedding.js';
import { declareFeatures } from './features.js';
import { hasGrammar, readGrammar } from './grammar-files.js';
import { learnGrammar } from './learn.js';
import { distanceLosses } from './losses.js';
import { readsDistances, type DistanceSettings } from './options.js';

const keepNothing: Keep = (_, __, make) => make();

/** Syntactic distances from a synchronous grammar. */
export const distanceMethod: Method<DistanceSettings> = {
  // A model that is fine-tuned keeps the grammar whose trees its encoder knows.
  learn: (_, records, earlier, keep = keepNothing) => (hasGrammar(earlier) ? earlier : learnGrammar(records, keep)),

  create({ options, files, shape }) {
    const reading = readsDistances(options) ? distanceEmbedding(options, shape) : {};
    const predicting = distanceLosses(options, shape);
    return {
      ...distanceAnnotation(options, readGrammar(files)),
      ...reading,
      ...predicting,
      parameters: { ...reading.parameters, ...predicting.parameters },
      features: declareFeatures(['given', 'expected']),
      annotatesForLosses: !readsDistances(options),
    };
  },
};
