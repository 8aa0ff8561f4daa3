import { mapValues } from '@honyaku/engine';
import { Preparation } from '@honyaku/subword';
import type { TrainingSet } from '../data/training-set.js';
import type { Model, TechniqueUse } from '../model/network.js';
import { bytesOf, sha256 } from '../storage/safetensors.js';
import type { TrainingOptions } from '../training/options.js';

/** What makes two commands the same run, under names that a user knows. Files count by content, wherever they lie. */
export type Identity = Record<string, string>;

function flatten(value: unknown, path: string): [string, string][] {
  if (value === undefined) return [];
  if (typeof value !== 'object' || value === null) return [[path, JSON.stringify(value)]];
  return Object.entries(value).flatMap(([key, inner]) => flatten(inner, path ? `${path}.${key}` : key));
}

/** It holds the options as given, not their defaults, so that a release with new defaults still resumes the run. */
export function identityOf(
  { languages, model, vocabulary, preparation, training }: TrainingOptions,
  { hash, devHash }: TrainingSet,
  uses: TechniqueUse[],
  parent?: Model,
): Identity {
  const techniques = Object.fromEntries(uses.map(({ technique, options }) => [technique.name, options]));
  const parts = {
    'the training data': hash,
    'the dev data': devHash,
    'the model to fine-tune': parent && sha256(bytesOf(parent.weights)),
    'the plug-ins': Object.keys(techniques).join(),
    languages,
    model,
    vocabulary,
    preparation: mapValues(preparation ?? {}, (steps) => new Preparation(steps).steps.join() || undefined),
    training: { seed: 1, ...training, checkpointSeconds: undefined },
    techniques,
  };
  return Object.fromEntries(flatten(parts, ''));
}

export function firstDifference(a: Identity, b: Identity): string | undefined {
  return Object.keys({ ...a, ...b }).find((key) => a[key] !== b[key]);
}
