import { dirname, isAbsolute, join } from 'node:path';
import { HonyakuError } from '@honyaku/common';
import { parseOptions, trainingSchema, type TrainingOptions } from '@honyaku/core-transformer';
import { z } from 'zod';
import { executionFlags } from '../cli/execution.js';
import type { FlagValues } from '../cli/flags.js';
import { trainFlags } from '../cli/train.js';
import { dataSchema, rebaseData } from './data-config.js';
import { executionFields } from './execution.js';
import { applyFlags, flagFor, withKey, type Tree } from './from-flags.js';
import { parseYaml, readYamlFile } from './yaml-file.js';

/** The one schema of `honyaku train`, for its flags and its YAML file. */
const configSchema = z.strictObject({ data: dataSchema, ...trainingSchema.shape, ...executionFields });

/** Makes the paths in a YAML file start from its folder, so that it means the same from anywhere. */
function rebase(tree: Tree, folder: string): Tree {
  const rebased = Object.entries(tree).map(([key, value]): [string, unknown] => {
    const isPath = ['out', 'from', 'cache'].includes(key) && typeof value === 'string' && !isAbsolute(value);
    return [key, isPath ? join(folder, value) : key === 'data' ? rebaseData(value, folder) : value];
  });
  return Object.fromEntries(rebased);
}

function applySetting(tree: Tree, setting: string): Tree {
  const [, key, value] = /^([^=]+)=(.+)$/s.exec(setting) ?? [];
  if (!key) throw new HonyakuError('option', `--set ${setting}: write key=value, as in training.dropout=0.2.`);
  return withKey(tree, key, parseYaml(value, `--set ${setting}`));
}

export async function readTrainingConfig(path: string | undefined, { set, plugin, ...values }: FlagValues) {
  const flags = [...trainFlags, ...executionFlags];
  const folder = dirname(path ?? '.');
  const fromFile = path === undefined ? {} : rebase(await readYamlFile(path), folder);
  const given = ((set ?? []) as string[]).reduce(applySetting, applyFlags(flags, values, fromFile));
  const describe = (key: string) => {
    const flag = flagFor(flags, key.replace('train.0.', 'train.'));
    return path === undefined
      ? (flag ?? (key || '--set'))
      : [path, key].filter(Boolean).join(': ') + (flag ? ` (${flag})` : '');
  };
  const { data, plugins, device, threads, eager } = parseOptions(configSchema, given, describe);
  // Core gets the options as given, since it tells runs apart by them.
  const options = Object.fromEntries(Object.entries(given).filter(([key]) => key in trainingSchema.shape));
  return {
    data,
    options: options as TrainingOptions,
    execution: { device, threads, eager },
    plugins: [
      ...plugins.map((name) => ({ name, folder })),
      ...((plugin ?? []) as string[]).map((name) => ({ name, folder: '.' })),
    ],
  };
}
