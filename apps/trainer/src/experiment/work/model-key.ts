import { parseOptions, trainingSchema, type TrainingData } from '@honyaku/core-transformer';
import type { Options } from '../../preludes/prelude.js';
import { withoutDefaults } from '../file/trees.js';
import { hashModel, hashRecords } from './content.js';

/** These stand for the files in a step's key, wherever they lie. */
export interface Hashes {
  train: string;
  dev?: string;
  from?: string;
  plugins: string[];
  /** Of what preludes read besides. */
  preludes?: string;
}

const DEFAULTS = trainingSchema.parse({ out: '.' });

export async function hashesOf({ train, dev }: TrainingData, from?: string): Promise<Omit<Hashes, 'plugins'>> {
  return {
    train: await hashRecords(train),
    dev: dev && (await hashRecords(dev)),
    from: from && (await hashModel(from)),
  };
}

/** So that neither writing out a default, nor a release with a new option, makes it another training. */
export const essentialOptions = (options: Options): Options =>
  withoutDefaults(parseOptions(trainingSchema, { ...options, out: DEFAULTS.out }), DEFAULTS);

/** All that a trained model depends on. */
export function modelInputs(given: Options, hashes: Hashes) {
  const { training, ...options } = essentialOptions(given);
  return { ...options, training: { ...training, checkpointSeconds: undefined }, cache: undefined, ...hashes };
}
