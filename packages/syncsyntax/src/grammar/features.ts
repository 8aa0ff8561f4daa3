import type { Example, Feature, PassSite, Side } from '@honyaku/core-transformer';
import { constant, expandDims, relu, square, sub, type Tensor } from '@honyaku/engine';
import { SIDES } from '../sides.js';

/** An encoder reads only `given` distances. The `expected` ones come from the reference, and only the losses read them. */
export type Use = 'given' | 'expected';

export const featureName = (use: Use, side: string) => `syncsyntax.${use}.${side}`;

export const declareFeatures = (uses: Use[]): Record<string, Feature> =>
  Object.fromEntries(
    uses.flatMap((use) => SIDES.map((side) => [featureName(use, side), { sequence: side, type: 'float' }] as const)),
  );

export const distancesIn = (example: Example, use: Use, side: Side) =>
  (example.features[featureName(use, side)] ?? []) as number[];

/** For each of a pass's tokens, its distance and whether it has one, both `[tokens]`. */
export const distancesAt = (site: PassSite, use: Use) => site.feature(featureName(use, site.pass.sequence));

/** 0, 1, 2, …, `[count]`. */
export const counting = (count: number) => constant({ data: new Float32Array(count).map((_, i) => i), shape: [count] });

/**
 * Whole numbers `[tokens]` as rows `[tokens, count]`. So few values recur so often that a product with these rows is
 * quicker than a gather, whose gradient would scatter them all into the same few places.
 */
export const oneHot = (values: Tensor, count: number) =>
  relu(sub(1, square(sub(expandDims(values, 1), counting(count)))));
