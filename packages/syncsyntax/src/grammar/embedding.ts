import type { Parameter, Plugin, Shape } from '@honyaku/core-transformer';
import { add, constant, matMul, mul, type HostTensor, type Tensor } from '@honyaku/engine';
import { DISTANCES } from './distances.js';
import { distancesAt, oneHot } from './features.js';
import type { DistanceSettings } from './options.js';

const TABLE = 'syncsyntax.distance.embedding.weight';
const MIX = 'syncsyntax.distance.mix';
/** The first row is for what has no distance: tags, context and the end token. */
const ROWS = DISTANCES + 1;
/** Takes the place of the position encoding's 10,000, as distances span far fewer values. */
const BASE = 40;
/** Small, so that a model starts close to the plain one. */
const GAIN = 0.1;

/** The sinusoidal encoding of each distance, `[ROWS, width]`. */
function sinusoids(width: number): HostTensor {
  const data = new Float32Array(ROWS * width);
  for (let distance = 0; distance < DISTANCES; distance++) {
    for (let column = 0; column < width; column++) {
      const angle = distance / BASE ** ((column - (column % 2)) / width);
      data[(distance + 1) * width + column] = column % 2 === 0 ? Math.sin(angle) : Math.cos(angle);
    }
  }
  return { data, shape: [ROWS, width] };
}

/**
 * Puts distances into every encoder that reads a sentence. A decoder gets none, even on a stack that also encodes: a
 * gap's height tells of words that are still to come.
 *
 * An affine map of a word's embedding joined to its distance's is a map of the word plus a row for the distance, so that
 * is how it is stored, with the identity taken out of the matrix.
 */
export function distanceEmbedding(
  { embedding, positions }: DistanceSettings,
  { width }: Shape,
): Pick<Plugin, 'parameters' | 'embedTokens'> {
  const parameters: Record<string, Parameter> = {};
  if (embedding !== 'none') parameters[TABLE] = { shape: [ROWS, width], initial: 'embedding', gain: GAIN };
  if (embedding === 'affine') parameters[`${MIX}.weight`] = { shape: [width, width], initial: 'xavier', gain: GAIN };
  const encodings = sinusoids(width);
  return {
    parameters,
    embedTokens(words, site) {
      const { forward, pass } = site;
      if (pass.role !== 'encoder' || pass.sequence !== pass.language) return words;
      const { values, present } = distancesAt(site, 'given');
      const tables: Tensor[] = positions ? [constant(encodings)] : [];
      if (embedding !== 'none') tables.push(mul(forward.parameter(TABLE), Math.sqrt(width)));
      const table = tables.reduce((total, part) => add(total, part));
      const distances = matMul(oneHot(add(values, present), ROWS), table); // [tokens, width]
      return add(embedding === 'affine' ? add(words, forward.dense(MIX, words)) : words, distances);
    },
  };
}
