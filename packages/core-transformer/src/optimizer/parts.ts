import { sizeOfShape } from '@honyaku/engine';
import { dealEvenly } from '../deal-evenly.js';
import type { Parameter } from '../model/parameters.js';
import { adamW } from './adamw.js';
import { isLayerMatrix, muon } from './muon.js';
import type { Optimizer } from './optimizer.js';

/** Some of a model's parameters, with an optimiser of their own. */
export interface Part {
  names: string[];
  optimizer: Optimizer;
}

/** Deals the parameters into parts that take about equally long to update. How they are dealt changes no result. */
export function optimizerParts(
  parameters: Record<string, Parameter>,
  count: number,
  { optimizer, weightDecay }: { optimizer: 'muon' | 'adamw'; weightDecay: number },
): Part[] {
  const costOf = ([, parameter]: [string, Parameter]) => {
    const size = sizeOfShape(parameter.shape);
    // Measured: a tensor too large for a core's cache is slower, and Muon's products grow with the shorter side.
    const products = optimizer === 'muon' && isLayerMatrix(parameter) ? Math.min(...parameter.shape) / 16 : 0;
    return size * ((size > 2 ** 18 ? 2.5 : 1) + products);
  };
  return dealEvenly(Object.entries(parameters), count, costOf).map((own) => ({
    names: own.map(([name]) => name),
    optimizer: { muon, adamw: adamW }[optimizer](Object.fromEntries(own), weightDecay),
  }));
}
