import { mapValues, sizeOfShape } from '@honyaku/engine';
import { dealEvenly } from '../deal-evenly.js';
import type { Parameter } from '../model/parameters.js';
import { adamW } from './adamw.js';
import { isLayerMatrix, muon } from './muon.js';
import type { Optimizer } from './optimizer.js';
import { alikeTogether, eachAlone, type Stacks } from './stacks.js';

/** Some of a model's parameters, with an optimiser of their own. */
export interface Part {
  names: string[];
  optimizer: Optimizer;
  stacks: Stacks;
  /** The same rule, for the stacks. */
  onStacks: Optimizer;
}

/** Deals the parameters into parts that take about equally long to update. How they are dealt changes no result. */
export function optimizerParts(
  parameters: Record<string, Parameter>,
  count: number,
  { optimizer, weightDecay }: { optimizer: 'muon' | 'adamw'; weightDecay: number },
  stacked: boolean,
): Part[] {
  const costOf = ([, parameter]: [string, Parameter]) => {
    const size = sizeOfShape(parameter.shape);
    // Measured: a tensor too large for a core's cache is slower, and Muon's products grow with the shorter side.
    const products = optimizer === 'muon' && isLayerMatrix(parameter) ? Math.min(...parameter.shape) / 16 : 0;
    return size * ((size > 2 ** 18 ? 2.5 : 1) + products);
  };
  const ruleFor = (some: Record<string, Parameter>) => ({ muon, adamw: adamW })[optimizer](some, weightDecay);
  return dealEvenly(Object.entries(parameters), count, costOf).map((entries) => {
    const own = Object.fromEntries(entries);
    const stacks = (stacked ? alikeTogether : eachAlone)(own);
    const onStacks = ruleFor(mapValues(stacks, (_, first) => own[first]));
    return { names: Object.keys(own), optimizer: ruleFor(own), stacks, onStacks };
  });
}
