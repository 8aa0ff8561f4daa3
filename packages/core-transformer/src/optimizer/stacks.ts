import { concat, sizeOfShape, split, type Tensors } from '@honyaku/engine';
import type { Parameter } from '../model/parameters.js';
import { isLayerMatrix } from './muon.js';

/** Keeps a stack within the least buffer that WebGPU promises, and bounds the memory that copies take. */
const MOST_ELEMENTS = 2 ** 24;

/**
 * Parameters that are updated as one tensor, laid end to end along their first axis, under the name of the first.
 * A GPU takes longer to start an op on one layer's matrix than to finish it, so there alike parameters go together.
 */
export type Stacks = Record<string, string[]>;

export const eachAlone = (parameters: Record<string, Parameter>): Stacks =>
  Object.fromEntries(Object.keys(parameters).map((name) => [name, [name]]));

export function alikeTogether(parameters: Record<string, Parameter>): Stacks {
  const kindOf = (name: string) => `${parameters[name].shape.join()} ${isLayerMatrix(parameters[name])}`;
  const stacks: Stacks = {};
  for (const names of Map.groupBy(Object.keys(parameters), kindOf).values()) {
    const most = Math.ceil(MOST_ELEMENTS / sizeOfShape(parameters[names[0]].shape));
    const height = parameters[names[0]].shape.length === 0 ? 1 : most;
    for (let start = 0; start < names.length; start += height)
      stacks[names[start]] = names.slice(start, start + height);
  }
  return stacks;
}

/** The stacks of an optimiser's state, whose keys are a kind, a slash and a parameter's name. */
export function stacksOfState(stacks: Stacks, keys: string[]): Stacks {
  const entries = keys.map((key): [string, string[]] => {
    const kind = key.slice(0, key.indexOf('/') + 1);
    return [key, stacks[key.slice(kind.length)].map((name) => kind + name)];
  });
  return Object.fromEntries(entries);
}

export function stack(tensors: Tensors, stacks: Stacks): Tensors {
  const entries = Object.entries(stacks).map(([first, names]) => {
    const members = names.map((name) => tensors[name]);
    return [first, members.length === 1 ? members[0] : concat(members, 0)] as const;
  });
  return Object.fromEntries(entries);
}

export function unstack(tensors: Tensors, stacks: Stacks): Tensors {
  const entries = Object.entries(stacks).flatMap(([first, names]) =>
    split(tensors[first], names.length).map((member, index) => [names[index], member] as const),
  );
  return Object.fromEntries(entries);
}
