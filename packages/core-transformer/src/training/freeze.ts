import { HonyakuError } from '@honyaku/common';
import type { Network } from '../model/network.js';
import type { Parameter } from '../model/parameters.js';

const TABLES = ['embedding', 'source.embedding', 'target.embedding'];

/** One step of a dotted name: itself, `*` for any, or a range of layers such as `0-3`. */
function stepMatches(wanted: string, step: string): boolean {
  const range = /^(\d+)-(\d+)$/.exec(wanted);
  return range ? Number(range[1]) <= Number(step) && Number(step) <= Number(range[2]) : [step, '*'].includes(wanted);
}

/** A part is the start of its parameters' dotted names, as `encoder.0` is of `encoder.0.self.key.weight`. */
function isInPart(name: string, part: string): boolean {
  if (part === 'embeddings') return TABLES.some((table) => isInPart(name, table));
  const steps = name.split('.');
  return part.split('.').every((wanted, index) => index < steps.length && stepMatches(wanted, steps[index]));
}

/** The parameters that training changes: all but those of the parts that `freeze` names. */
export function trainableParameters(
  { parameters, stacks }: Network,
  freeze: readonly string[],
): Record<string, Parameter> {
  const unknown = freeze.find((part) => !Object.keys(parameters).some((name) => isInPart(name, part)));
  if (unknown !== undefined) {
    const layers = Object.entries(stacks).map(([name, { layers }]) => `${name}.0-${layers - 1}`);
    const cure = `name embeddings, ${Object.keys(stacks).join(', ')}, or layers within ${layers.join(' and ')}`;
    throw new HonyakuError('option', `training.freeze: the model has no part ${JSON.stringify(unknown)}; ${cure}.`);
  }
  const trainable = Object.entries(parameters).filter(([name]) => !freeze.some((part) => isInPart(name, part)));
  if (trainable.length > 0) return Object.fromEntries(trainable);
  throw new HonyakuError('option', 'training.freeze: it covers the whole model; leave a part to train.');
}
