import { dirname } from 'node:path';
import { parseOptions, trainingSchema } from '@honyaku/core-transformer';
import { z } from 'zod';
import { executionFlags } from '../cli/execution.js';
import type { FlagValues } from '../cli/flags.js';
import { trainFlags } from '../cli/train.js';
import type { Options } from '../preludes/prelude.js';
import { readLike, withParsedReading } from './corpus-flags.js';
import { dataSchema, rebaseData } from './data-config.js';
import { executionFields } from './execution.js';
import { applyFlags, flagFor, withKey, type Tree } from './from-flags.js';
import { rebase } from './rebase.js';
import { applySettings, readYamlFile } from './yaml-file.js';

/** The one schema of `honyaku train`, for its flags and its YAML file. */
export const configSchema = z.strictObject({
  data: dataSchema.describe('What to train and validate on'),
  ...trainingSchema.shape,
  ...executionFields,
});

/** Makes the paths in a YAML file start from its folder, so that it means the same from anywhere. */
function rebaseFile(tree: Tree, folder: string): Tree {
  const rebased = Object.entries(tree).map(([key, value]): [string, unknown] => {
    const isPath = ['out', 'from', 'cache'].includes(key) && typeof value === 'string';
    return [key, isPath ? rebase(value, folder) : key === 'data' ? rebaseData(value, folder) : value];
  });
  return Object.fromEntries(rebased);
}

/** A flag that names a corpus in one form replaces the files that the YAML file names in the other. */
function withoutReplacedFiles(tree: Tree, values: FlagValues): Tree {
  const parallel = ['source', 'target', 'documents'];
  const single = ['file', 'format', 'columns', 'separator', 'header', 'reference'];
  const replaced = {
    train: values.data ? parallel : values.source ? single : [],
    dev: values.dev ? parallel : values.devSource ? single : [],
  };
  const keys = Object.entries(replaced).flatMap(([part, names]) => names.map((name) => `data.${part}.${name}`));
  return keys.reduce((rest, key) => withKey(rest, key, undefined), tree);
}

export async function readTrainingConfig(path: string | undefined, { set, plugin, ...values }: FlagValues) {
  const flags = [...trainFlags, ...executionFlags];
  const folder = dirname(path ?? '.');
  const fromFile = path === undefined ? {} : rebaseFile(await readYamlFile(path), folder);
  const given = applySettings(
    applyFlags(flags, withParsedReading(values), withoutReplacedFiles(fromFile, values)),
    set,
  );
  const describe = (key: string) => {
    const flag = flagFor(flags, key.replace('train.0.', 'train.'));
    return path === undefined
      ? (flag ?? (key || '--set'))
      : [path, key].filter(Boolean).join(': ') + (flag ? ` (${flag})` : '');
  };
  const { data, out, plugins, device, threads, eager } = parseOptions(configSchema, given, describe);
  // Core gets the options as given, since it tells runs apart by them.
  const options = Object.entries(given).filter(([key]) => key in trainingSchema.shape && key !== 'out');
  return {
    data: { ...data, dev: data.dev && readLike(data.dev, data.train[0], values) },
    out,
    folder,
    options: Object.fromEntries(options) as Options,
    execution: { device, threads, eager },
    plugins: [
      ...plugins.map((name) => ({ name, folder })),
      ...((plugin ?? []) as string[]).map((name) => ({ name, folder: '.' })),
    ],
  };
}

export type TrainingConfig = Awaited<ReturnType<typeof readTrainingConfig>>;
