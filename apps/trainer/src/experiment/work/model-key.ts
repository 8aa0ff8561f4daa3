import { parseOptions, trainingSchema } from '@honyaku/core-transformer';
import type { BackTranslation } from '../../config/back-translation-config.js';
import type { OpenedData } from '../../config/data-config.js';
import { withoutDefaults } from '../../config/trees.js';
import type { Options } from '../../preludes/prelude.js';
import { hashJson, hashModel, hashRecords } from './content.js';

/** These stand for the files in a step's key, wherever they lie. */
export interface Hashes {
  train: string;
  dev?: string;
  backTranslate?: string;
  denoise?: string;
  rareWords?: string;
  from?: string;
  plugins: string[];
  /** Of what preludes read besides. */
  preludes?: string;
}

const DEFAULTS = trainingSchema.parse({ out: '.' });

/** Its prelude answers for the content of a model that it names. */
const withHashes = async ({ records, model, ...rest }: BackTranslation) => [await hashRecords(records), !model, rest];

export async function hashesOf(
  { train, dev, backTranslate, denoise, rareWords }: OpenedData,
  from?: string,
): Promise<Omit<Hashes, 'plugins'>> {
  return {
    train: await hashRecords(train),
    dev: dev && (await hashRecords(dev)),
    backTranslate: backTranslate && hashJson(await Promise.all(backTranslate.map(withHashes))),
    denoise: denoise && hashJson({ ...denoise, model: !denoise.model }),
    rareWords: rareWords && hashJson({ ...rareWords, table: !rareWords.table, names: !rareWords.names }),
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
